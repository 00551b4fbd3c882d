#include "tuning/guard_code.h"

#include "ir/control.h"
#include "ir/fold.h"
#include "types/types.h"

enum { CONDITIONS_PER_BRANCH = 24 };

static void branch_if_pending(Guard *guard, Block *passed) {
  Builder *builder = &guard->builder;
  if (guard->pending)
    build_branch(builder, guard->pending, passed, guard->otherwise);
  else
    build_jump(builder, passed);
  builder->block = passed;
  guard->pending = NULL;
  guard->pending_count = 0;
}

void guard_require(Guard *guard, Instruction *condition) {
  if (condition->op == OP_CONSTANT && condition->integer) return;
  guard->pending =
      guard->pending ? build(&guard->builder, OP_AND, condition->type, guard->pending, condition) : condition;
  if (++guard->pending_count == CONDITIONS_PER_BRANCH) branch_if_pending(guard, block_new(guard->builder.function));
}

static void require_object(Guard *guard, Instruction *object) {
  object = instruction_strip_casts(object);
  if (fold_is_never_null(object) || !map_add_pair(guard->nest->arena, &guard->values, object, guard)) return;
  Instruction *null = build_constant(&guard->builder, object->type, 0);
  guard_require(guard, build_compare(&guard->builder, OP_NOT_EQUAL, object, null));
}

static void make_safe(Guard *guard, Instruction *address) {
  Instruction *field = address_field(address), *object = field && field->op == OP_FIELD ? OPERAND(field, 0) : address;
  if (object->type->kind != TYPE_CLASS) return;
  require_object(guard, object);
  if (guard->pending) branch_if_pending(guard, block_new(guard->builder.function));
}

Instruction *guard_value(Guard *guard, Instruction *invariant) {
  const Nest *nest = guard->nest;
  if (nest_precedes(nest, invariant)) return nest->header ? invariant : nest_resolve(nest, invariant);
  Instruction **known = (Instruction **)map_place_pair(nest->arena, &guard->values, invariant, NULL);
  if (*known) return *known;
  Instruction *copy = instruction_copy(guard->builder.function, invariant);
  FOR_EACH (operand, invariant->operands) OPERAND(copy, operand_index) = guard_value(guard, operand);
  copy->flags &= ~FLAG_NO_OVERFLOW;
  copy->variable = copy->replacement = NULL;
  copy->position = guard->builder.position;
  if (copy->op == OP_LOAD || copy->op == OP_TYPE_ID) make_safe(guard, OPERAND(copy, 0));
  return *known = build_finish(&guard->builder, copy);
}

static Instruction *choose(Builder *builder, Opcode preference, Instruction *first, Instruction *second) {
  return build_select(builder, build_exact(builder, preference, first, second), first, second);
}

static Instruction *compute_term(Guard *guard, const Term *term) {
  Builder *builder = &guard->builder;
  Type *int32 = builder->universe->int32, *int64 = builder->universe->int64;
  if (term->value) {
    Instruction *value = guard_value(guard, term->value);
    if (term->kind == TERM_LENGTH) value = build(builder, OP_LENGTH, int32, value, NULL);
    bool is_limited = type_scalar_size(value->type) < 8 || resident_of(nest_resolve(guard->nest, term->value), "count");
    value = build_convert(builder, value, int64);
    if (is_limited) return value;
    value = choose(builder, OP_GREATER, value, build_constant(builder, int64, term->lowest));
    return choose(builder, OP_LESS, value, build_constant(builder, int64, term->highest));
  }
  Instruction *left = guard_sum(guard, term->left), *right = guard_sum(guard, term->right);
  if (term_is_extreme(term->kind)) return choose(builder, term->kind == TERM_LEAST ? OP_LESS : OP_GREATER, left, right);
  left = build_convert(builder, left, int32);
  if (term->kind == TERM_SUM) return build_convert(builder, left, int64);
  right = build_convert(builder, right, int32);
  if (term->kind == TERM_QUOTIENT) {
    right = choose(builder, OP_GREATER, right, build_int32(builder, 1));
    return build_convert(builder, build(builder, OP_DIVIDE, int32, left, right), int64);
  }
  return build_exact(builder, OP_MULTIPLY, build_convert(builder, left, int64), build_convert(builder, right, int64));
}

static Instruction *value_of_term(Guard *guard, const Term *term) {
  Instruction **value = (Instruction **)map_place_pair(guard->nest->arena, &guard->values, term, NULL);
  for (const Guard *earlier = guard->earlier; earlier && !*value; earlier = earlier->earlier)
    *value = map_get_pair(&earlier->values, term, NULL);
  if (!*value) *value = compute_term(guard, term);
  return *value;
}

static Instruction *combine(Guard *guard, Opcode op, Instruction *first, Instruction *second, bool is_exact) {
  return is_exact ? build_exact(&guard->builder, op, first, second)
                  : build(&guard->builder, op, first->type, first, second);
}

Instruction *guard_sum(Guard *guard, Linear sum) {
  Builder *builder = &guard->builder;
  Type *int64 = builder->universe->int64;
  Limits limits;
  bool is_exact = linear_limits_given(sum, (ConditionList){0}, &limits);
  Instruction *total = build_constant(builder, int64, 0);
  /* What is added comes first, so that the sum does not start with `0 -`. */
  for (int sign = 1; sign >= -1; sign -= 2) {
    for (int i = 0; i < sum.count; i++) {
      int64_t size = sign * sum.parts[i].factor;
      if (size < 0) continue;
      Instruction *term = value_of_term(guard, sum.parts[i].term);
      Instruction *part = combine(guard, OP_MULTIPLY, term, build_constant(builder, int64, size), is_exact);
      total = combine(guard, sign < 0 ? OP_SUBTRACT : OP_ADD, total, part, is_exact);
    }
  }
  Instruction *constant = build_constant(builder, int64, sum.constant < 0 ? -sum.constant : sum.constant);
  return combine(guard, sum.constant < 0 ? OP_SUBTRACT : OP_ADD, total, constant, is_exact);
}

/* The same value without its widening, if it has one. */
static Instruction *as_int32(Builder *builder, Instruction *value) {
  if (value->op == OP_CONSTANT && value->integer == (int32_t)value->integer)
    return build_int32(builder, value->integer);
  return value->op == OP_CONVERT && OPERAND(value, 0)->type == builder->universe->int32 ? OPERAND(value, 0) : value;
}

Instruction *guard_address(Guard *guard, Instruction *base, Linear index) {
  base = guard_value(guard, base);
  if (base->type->kind != TYPE_ARRAY)
    return build(&guard->builder, OP_ADVANCE, base->type, base, guard_sum(guard, index));
  return build(&guard->builder, OP_ELEMENT, type_reference_to(base->type->element), base,
               as_int32(&guard->builder, guard_sum(guard, index)));
}

/* As a person would write it: `n <= a.length` rather than `a.length - n >= 0`. */
static void require_condition(Guard *guard, Linear condition) {
  Linear subtracted = linear_constant(condition.constant < 0 ? -condition.constant : 0);
  for (int i = 0; i < condition.count; i++) {
    Linear term = linear_of_term(condition.parts[i].term);
    if (condition.parts[i].factor < 0) subtracted = linear_add(subtracted, -condition.parts[i].factor, term);
  }
  Instruction *smaller = guard_sum(guard, subtracted), *larger = guard_sum(guard, linear_add(condition, 1, subtracted));
  Instruction *first = as_int32(&guard->builder, smaller), *second = as_int32(&guard->builder, larger);
  bool are_narrow = first->type == second->type;
  guard_require(
      guard, build_exact(&guard->builder, OP_LESS_EQUAL, are_narrow ? first : smaller, are_narrow ? second : larger));
}

static void require_separation(Guard *guard, const Separation *separation) {
  Builder *builder = &guard->builder;
  Instruction *test = build_intrinsic_draft(builder, INTRINSIC_ARE_APART, builder->universe->boolean);
  const Extent *extents[] = {&separation->first, &separation->second};
  for (int i = 0; i < COUNT_OF(extents); i++) {
    build_add_operand(builder, test, guard_address(guard, extents[i]->base, extents[i]->low));
    Linear high = extents[i]->high;
    if (extents[i]->may_pass_end)
      high = linear_combine(&guard->prover.terms, TERM_LEAST, high,
                            linear_plus(prover_length(&guard->prover, extents[i]->base), -1));
    build_add_operand(builder, test, guard_address(guard, extents[i]->base, high));
  }
  test = build_finish(builder, test);
  if (separation->may_coincide) {
    Instruction *origin = guard_address(guard, separation->first.base, separation->origins[0]);
    Instruction *other = guard_address(guard, separation->second.base, separation->origins[1]);
    test = build(builder, OP_OR, test->type, test,
                 build_compare(builder, OP_EQUAL, origin, build_convert(builder, other, origin->type)));
  }
  guard_require(guard, test);
}

void guard_require_alignment(Guard *guard, Instruction *base, int alignment) {
  Instruction *address = guard_address(guard, base, linear_constant(0));
  guard_require(guard, build_intrinsic(&guard->builder, INTRINSIC_IS_ALIGNED, guard->builder.universe->boolean,
                                       OPERANDS(address, build_int32(&guard->builder, alignment))));
}

void guard_open(Guard *guard, Block *block, Block *otherwise, const Position *position) {
  guard->builder = builder_at_end(block);
  guard->builder.position = position;
  guard->otherwise = otherwise;
  /* First those that take no load, so that the loads of the rest can start together. */
  FOR_EACH (object, guard->objects)
    if (nest_precedes(guard->nest, instruction_strip_casts(object))) require_object(guard, guard_value(guard, object));
}

static void settle_sum(Guard *guard, Linear sum) {
  for (int i = 0; i < sum.count; i++) value_of_term(guard, sum.parts[i].term);
}

void guard_settle(Guard *guard) {
  FOR_EACH (object, guard->objects) guard_value(guard, object);
  FOR_EACH (test, guard->tests) guard_value(guard, test.condition);
  FOR_EACH (condition, guard->conditions)
    if (condition_index >= guard->assumption_count) settle_sum(guard, condition);
  FOR_EACH (separation, guard->separations) {
    const Extent extents[] = {separation.first, separation.second};
    for (int i = 0; i < COUNT_OF(extents); i++) {
      guard_value(guard, extents[i].base);
      settle_sum(guard, extents[i].low);
      settle_sum(guard, extents[i].high);
    }
  }
}

static void require_all(Guard *guard) {
  FOR_EACH (object, guard->objects) require_object(guard, guard_value(guard, object));
  FOR_EACH (test, guard->tests) {
    Instruction *condition = guard_value(guard, test.condition);
    guard_require(guard, test.holds ? condition : build(&guard->builder, OP_NOT, condition->type, condition, NULL));
  }
  guard_prune(guard);
  FOR_EACH (condition, guard->conditions)
    if (condition_index >= guard->assumption_count) require_condition(guard, condition);
  FOR_EACH (separation, guard->separations) require_separation(guard, &separation);
}

void guard_test_so_far(Guard *guard) {
  guard_close(guard, block_new(guard->builder.function));
  guard->assumption_count = guard->conditions.count;
}

void guard_close(Guard *guard, Block *passed) {
  require_all(guard);
  branch_if_pending(guard, passed);
}

void guard_hand_over(Guard *guard, Guard *next, Block *next_test) {
  require_all(guard);
  Instruction *own = next->pending;
  next->pending = guard->pending;
  if (own) guard_require(next, own);
  build_jump(&guard->builder, next_test);
}
