#include "tuning/ranges.h"

#include "ir/graph.h"
#include "types/types.h"

enum { FUEL = 400, MOST_BLOCK_THREADS = 1024, WIDE_BITS = 47, MOST_SHIFT = 30 };
/* A larger factor is that of a hash, which is meant to overflow. */
enum { LARGEST_STRIDE = 1 << 16 };

static const Range unknown = {0};

Prover prover_for(Region *region) {
  return (Prover){.region = region, .terms.arena = region->arena};
}

void prover_start(Prover *prover) {
  prover->needs.count = prover->used.count = 0;
  prover->fuel = FUEL;
}

bool prover_need(Prover *prover, Linear first, Linear second) {
  if (linear_is_at_most(first, second)) return true;
  Linear gap = linear_add(second, -1, first);
  if (prover->refuses_needs || !linear_is_valid(gap) || linear_highest(gap) < 0) return false;
  LIST_PUSH(prover->region->arena, prover->needs, gap);
  return true;
}

static Range between(Linear low, Linear high, bool is_loose) {
  return (Range){low, high, .is_known = linear_is_valid(low) && linear_is_valid(high), .is_loose = is_loose};
}

static Range point(Linear value) {
  return between(value, value, false);
}

/* We follow a 64-bit value only as far as an address goes. */
static Range limits_of(const Type *type) {
  int size = type_scalar_size(type), bits = type->kind == TYPE_BOOL ? 1 : size == 8 ? WIDE_BITS : 8 * size;
  int64_t count = INT64_C(1) << bits, lowest = type_is_unsigned(type) ? 0 : -count / 2;
  return between(linear_constant(lowest), linear_constant(lowest + count - 1), true);
}

static Range anything(const Type *type) {
  return type_scalar_size(type) == 8 ? unknown : limits_of(type);
}

static bool stays_within(Prover *prover, Range range, Range limits) {
  /* A range that only repeats a type's would fail at run time, however tame the data. */
  bool refused = prover->refuses_needs;
  prover->refuses_needs |= range.is_loose;
  bool stays =
      range.is_known && prover_need(prover, limits.low, range.low) && prover_need(prover, range.high, limits.high);
  prover->refuses_needs = refused;
  return stays;
}

/* Both ends, even those of an empty range, since they are about to be computed with. */
static bool fits_int32(Prover *prover, Range range) {
  Range limits = limits_of(prover->region->function->program->universe->int32);
  return stays_within(prover, range, limits) &&
         stays_within(prover, between(range.high, range.low, range.is_loose), limits);
}

static bool is_at_least(Prover *prover, Range range, int64_t least) {
  return stays_within(prover, range, between(linear_constant(least), range.high, false));
}

static Range of_invariant(Prover *prover, Instruction *value) {
  Terms *terms = &prover->terms;
  Range limits = limits_of(value->type);
  int64_t lowest = limits.low.constant, highest = limits.high.constant;
  if (value->op == OP_DIMENSION || resident_of(region_resolve(prover->region, value), "count")) {
    lowest = 0;
  } else if (value->op == OP_THREAD_VALUE) {
    lowest = value->integer / 3 >= BLOCK_SIZE;
    if (value->integer / 3 % 2 == 0) highest = MOST_BLOCK_THREADS - !lowest;
  } else if (type_scalar_size(value->type) == 8) {
    /* The guard clamps such a term to these limits, so one that is strictly inside them is the value itself. */
    Range range = point(linear_of_value(terms, TERM_VALUE, value, lowest - 1, highest + 1));
    return stays_within(prover, range, limits) ? range : unknown;
  }
  return point(linear_of_value(terms, TERM_VALUE, value, lowest, highest));
}

Range range_of_length(Prover *prover, Instruction *array, FactList facts) {
  Region *region = prover->region;
  array = instruction_strip_casts(array);
  bool is_made = (array->op == OP_SHARED_ALLOCATE || array->op == OP_NEW_ARRAY) && array->operands.count == 1;
  if (is_made && (!region_precedes(region, array) || OPERAND(array, 0)->op == OP_CONSTANT))
    return range_of(prover, OPERAND(array, 0), facts);
  if (!region_is_invariant(region, array)) return between(linear_constant(0), linear_constant(INT32_MAX), true);
  if (!region->header) array = region_resolve(region, array);
  return point(linear_of_value(&prover->terms, TERM_LENGTH, array, 0, INT32_MAX));
}

/* Parallel2D.For has the bounds of its second index first. */
static Range of_index(Prover *prover, int axis) {
  Instruction *loop = prover->region->call;
  int first = 2 * ((int)loop->integer - 1 - axis);
  Range from = range_of(prover, OPERAND(loop, first), (FactList){0}),
        to = range_of(prover, OPERAND(loop, first + 1), (FactList){0});
  return from.is_known && to.is_known ? between(from.low, linear_plus(to.high, -1), false) : unknown;
}

static Range of_thread_index(Prover *prover, Instruction *index) {
  Function *function = prover->region->function;
  int64_t which = index->integer + INT64_C(3) * BLOCK_SIZE;
  Instruction *size = NULL;
  FOR_EACH (term, prover->terms.all)
    if (term->value && term->value->op == OP_THREAD_VALUE && term->value->integer == which) size = term->value;
  FOR_EACH_IN_FUNCTION (other, function)
    if (!size && other->op == OP_THREAD_VALUE && other->integer == which) size = other;
  if (!size) {
    size = instruction_new(function, OP_THREAD_VALUE, index->type);
    size->integer = which;
  }
  return between(linear_constant(0), linear_plus(of_invariant(prover, size).high, -1), false);
}

static Range multiply(Prover *prover, Range first, Range second) {
  Terms *terms = &prover->terms;
  if (!first.is_known || !second.is_known) return unknown;
  bool is_loose = first.is_loose || second.is_loose;
  if (linear_equal(first.low, first.high) && (!first.low.count || !linear_equal(second.low, second.high))) {
    Range swapped = first;
    first = second;
    second = swapped;
  }
  bool is_point = linear_equal(second.low, second.high);
  if (is_point && !second.low.count) {
    is_loose |= second.low.constant > LARGEST_STRIDE || second.low.constant < -LARGEST_STRIDE;
    Linear low = linear_combine(terms, TERM_PRODUCT, first.low, second.low),
           high = linear_combine(terms, TERM_PRODUCT, first.high, second.low);
    return second.low.constant < 0 ? between(high, low, is_loose) : between(low, high, is_loose);
  }
  if (!fits_int32(prover, first) || !fits_int32(prover, second) || !is_at_least(prover, second, 0) ||
      !(is_point || is_at_least(prover, first, 0)))
    return unknown;

  return between(linear_combine(terms, TERM_PRODUCT, first.low, second.low),
                 linear_combine(terms, TERM_PRODUCT, first.high, second.high), is_loose);
}

static Range divide(Prover *prover, Range first, Range second) {
  if (!fits_int32(prover, second) || !is_at_least(prover, second, 1) || !is_at_least(prover, first, 0)) return unknown;
  if (!first.high.count && !first.low.count && !second.high.count && !second.low.count && second.high.constant > 0)
    return between(linear_constant(first.low.constant / second.high.constant),
                   linear_constant(first.high.constant / second.low.constant), false);
  if (!fits_int32(prover, first)) return unknown;
  return between(linear_combine(&prover->terms, TERM_QUOTIENT, first.low, second.high),
                 linear_combine(&prover->terms, TERM_QUOTIENT, first.high, second.low), first.is_loose);
}

/* A remainder or a mask is there to bring any value into range, so the value itself may well have overflowed. */
static Range of_reduction(Prover *prover, Instruction *value, FactList facts) {
  bool is_mask = value->op == OP_AND;
  int side = !is_mask || !region_is_invariant(prover->region, OPERAND(value, 0));
  Range limit = range_of(prover, OPERAND(value, side), facts);
  if (!is_at_least(prover, limit, !is_mask)) return unknown;
  Linear high = linear_plus(limit.high, -!is_mask);
  int mark = prover->needs.count;
  bool refused = prover->refuses_needs;
  /* Code that tests or shifts a remainder expects negative ones. */
  FOR_EACH (user, value->users) prover->refuses_needs |= user->op == OP_ADD || user->op == OP_LESS;
  bool is_natural =
      is_mask || type_is_unsigned(value->type) || is_at_least(prover, range_of(prover, OPERAND(value, 0), facts), 0);
  prover->refuses_needs = refused;
  if (!is_natural) prover->needs.count = mark;
  return between(is_natural ? linear_constant(0) : linear_add(linear_constant(0), -1, high), high, limit.is_loose);
}

static Range power_of_two(const Instruction *count) {
  bool is_small = count->op == OP_CONSTANT && count->integer >= 0 && count->integer <= MOST_SHIFT;
  return is_small ? point(linear_constant(INT64_C(1) << count->integer)) : unknown;
}

static Range of_operation(Prover *prover, Instruction *value, FactList facts, bool may_wrap);

/* Sums wrap alike whatever their order, so only the end of a chain of them has to fit. */
static Range of_summand(Prover *prover, Instruction *value, FactList facts) {
  bool is_chained = (value->op == OP_ADD || value->op == OP_SUBTRACT || value->op == OP_MULTIPLY) &&
                    !region_is_invariant(prover->region, value) && prover->fuel-- > 0;
  FOR_EACH (user, value->users) is_chained &= !instruction_is_comparison(user) && user->op != OP_CONVERT;
  return is_chained ? of_operation(prover, value, facts, true) : range_of(prover, value, facts);
}

/* As in mathematics: the caller sees to it that the result fits its type. */
static Range of_operation(Prover *prover, Instruction *value, FactList facts, bool may_wrap) {
  Opcode op = value->op;
  if (op == OP_AND || op == OP_REMAINDER) return of_reduction(prover, value, facts);
  Range (*operand)(Prover *, Instruction *, FactList) =
      may_wrap && (op == OP_ADD || op == OP_SUBTRACT) ? of_summand : range_of;
  Range first = operand(prover, OPERAND(value, 0), facts);
  if (!first.is_known) return unknown;
  if (op == OP_NEGATE) return multiply(prover, first, point(linear_constant(-1)));
  Range second = op >= OP_SHIFT_LEFT ? power_of_two(OPERAND(value, 1)) : operand(prover, OPERAND(value, 1), facts);
  if (!second.is_known) return unknown;
  bool is_loose = first.is_loose || second.is_loose;
  switch (op) {
  case OP_ADD: return between(linear_add(first.low, 1, second.low), linear_add(first.high, 1, second.high), is_loose);
  case OP_SUBTRACT:
    return between(linear_add(first.low, -1, second.high), linear_add(first.high, -1, second.low), is_loose);
  case OP_MULTIPLY:
  case OP_SHIFT_LEFT: return multiply(prover, first, second);
  default: return divide(prover, first, second);
  }
}

static Range join(Prover *prover, Range first, Range second) {
  if (!first.is_known || !second.is_known) return unknown;
  return between(linear_combine(&prover->terms, TERM_LEAST, first.low, second.low),
                 linear_combine(&prover->terms, TERM_GREATEST, first.high, second.high),
                 first.is_loose || second.is_loose);
}

static Range on_edge(Prover *prover, Instruction *phi, int edge) {
  Block *from = phi->block->predecessors.items[edge];
  FactList facts = facts_at(prover, from);
  if (from->last->op == OP_BRANCH)
    facts = facts_with(prover, facts, OPERAND(from->last, 0), SUCCESSOR(from, 0) == phi->block);
  return range_of(prover, OPERAND(phi, edge), facts);
}

/* Guesses from the step which way the variable goes, and proves that each round keeps it on that side of its start. */
static Range of_induction(Prover *prover, Instruction *phi) {
  Range **hypothesis = (Range **)map_place_pair(prover->region->arena, &prover->hypotheses, phi, NULL);
  if (*hypothesis) return **hypothesis;
  if (phi->operands.count != 2) return unknown;
  int back = block_is_in_loop(phi->block->predecessors.items[1], phi->block);
  Instruction *next = OPERAND(phi, back);
  bool is_step =
      (next->op >= OP_ADD && next->op <= OP_DIVIDE) || next->op == OP_SHIFT_LEFT || next->op == OP_SHIFT_RIGHT;
  if (!is_step || (OPERAND(next, 0) != phi && OPERAND(next, 1) != phi)) return unknown;
  Range start = on_edge(prover, phi, !back), guess = limits_of(phi->type);
  if (!stays_within(prover, start, guess)) return unknown;
  const Instruction *step = OPERAND(next, 1);
  if (next->op == OP_DIVIDE || next->op == OP_SHIFT_RIGHT) {
    bool shrinks = OPERAND(next, 0) == phi && step->op == OP_CONSTANT && step->integer > 0;
    return shrinks && is_at_least(prover, start, 0) ? between(linear_constant(0), start.high, start.is_loose) : unknown;
  }
  bool falls = (next->op == OP_SUBTRACT) != (step->op == OP_CONSTANT && step->integer < 0);
  if (falls) guess.high = start.high;
  if (!falls) guess.low = start.low;
  guess.is_loose = start.is_loose;
  *hypothesis = &guess;
  Range tested = range_of(prover, phi, facts_at(prover, phi->block->predecessors.items[back]));
  Range after = on_edge(prover, phi, back);
  *hypothesis = NULL;
  /* A counter that may wrap stays within a guess that is its whole type, but keeps to no steps. */
  guess.is_loose |= after.is_loose || after.may_have_wrapped;
  /* If no test holds it back, the only way not to overflow would be a step of 0. */
  bool is_held = falls ? !linear_equal(tested.low, guess.low) : !linear_equal(tested.high, guess.high);
  return is_held && stays_within(prover, after, guess) ? guess : unknown;
}

static Range of_choice(Prover *prover, Instruction *value, FactList facts) {
  if (value->op == OP_SELECT) {
    Range chosen = range_of(prover, OPERAND(value, 1), facts_with(prover, facts, OPERAND(value, 0), true));
    return join(prover, chosen,
                range_of(prover, OPERAND(value, 2), facts_with(prover, facts, OPERAND(value, 0), false)));
  }
  if (value->block->loop == value->block) return of_induction(prover, value);
  Range range = on_edge(prover, value, 0);
  for (int edge = 1; edge < value->operands.count; edge++) range = join(prover, range, on_edge(prover, value, edge));
  return range;
}

/* `n - 1` is taken apart so that it can be told to be next to `n`; other invariant arithmetic is cheaper left whole. */
static bool is_worth_opening(const Instruction *value) {
  if (value->op == OP_ADD || value->op == OP_SUBTRACT) return OPERAND(value, 1)->op == OP_CONSTANT;
  if (value->op != OP_CONVERT) return value->op == OP_LENGTH;
  Type *from = OPERAND(value, 0)->type;
  return type_is_integer(from) && type_scalar_size(from) <= type_scalar_size(value->type);
}

static Range of_definition(Prover *prover, Instruction *value, FactList facts) {
  Opcode op = value->op;
  if (op == OP_LENGTH) return range_of_length(prover, OPERAND(value, 0), facts);
  if (op == OP_PARAMETER) return of_index(prover, region_axis(prover->region, value));
  if (op == OP_THREAD_VALUE) return of_thread_index(prover, value);
  if (op == OP_PHI || op == OP_SELECT) return of_choice(prover, value, facts);
  if (op == OP_CONVERT)
    return type_is_integer(OPERAND(value, 0)->type) && value->type->kind != TYPE_BOOL
               ? range_of(prover, OPERAND(value, 0), facts)
               : unknown;
  bool is_followed = (op >= OP_ADD && op <= OP_AND) || (op >= OP_SHIFT_LEFT && op <= OP_NEGATE);
  return is_followed && value->type->kind != TYPE_BOOL ? of_operation(prover, value, facts, true) : unknown;
}

/* A counter that goes by 16 from 0 while it is below 64 stops at 48, which tiled loops rely on. */
static Range keep_to_steps(Prover *prover, Instruction *value, Range whole, Range refined) {
  if (value->op != OP_PHI || value->block->loop != value->block || value->operands.count != 2 || !whole.is_known ||
      whole.is_loose || linear_equal(whole.high, refined.high) || prover->region->header)
    return refined;
  int back = block_is_in_loop(value->block->predecessors.items[1], value->block), mark = prover->needs.count;
  Instruction *next = OPERAND(value, back);
  if (next->op != OP_ADD || OPERAND(next, 0) != value || !region_is_invariant(prover->region, OPERAND(next, 1)) ||
      !region_is_invariant(prover->region, OPERAND(value, !back)) || map_get_pair(&prover->hypotheses, value, NULL))
    return refined;
  Range step = range_of(prover, OPERAND(next, 1), (FactList){0});
  Range start = range_of(prover, OPERAND(value, !back), (FactList){0});
  Range span = point(linear_add(refined.high, -1, start.low));
  bool is_regular = step.is_known && linear_highest(step.low) > 1 && linear_equal(step.low, step.high) &&
                    start.is_known && linear_equal(start.low, start.high) && is_at_least(prover, step, 1) &&
                    fits_int32(prover, step) && fits_int32(prover, span);
  Linear steps = linear_combine(&prover->terms, TERM_QUOTIENT, span.low, step.low);
  Linear high = linear_add(start.low, 1, linear_combine(&prover->terms, TERM_PRODUCT, steps, step.low));
  high = linear_combine(&prover->terms, TERM_LEAST, high, refined.high);
  if (is_regular && linear_is_valid(high)) return between(refined.low, high, false);
  prover->needs.count = mark;
  return refined;
}

Range range_of(Prover *prover, Instruction *value, FactList facts) {
  Region *region = prover->region;
  if (!region->header) value = region_resolve(region, value);
  if (value->op == OP_CONSTANT) {
    Range range = point(linear_constant(value->integer));
    return stays_within(prover, range, limits_of(value->type)) ? range : unknown;
  }
  if (prover->fuel-- <= 0) return anything(value->type);
  bool is_invariant = region_is_invariant(region, value);
  int mark = prover->needs.count;
  Range range = !is_invariant || is_worth_opening(value) ? of_definition(prover, value, facts) : unknown;
  /* A cast to a narrow type is mostly meant to cut. */
  bool refused = prover->refuses_needs;
  prover->refuses_needs |= type_scalar_size(value->type) < 4;
  bool fits = stays_within(prover, range, limits_of(value->type));
  prover->refuses_needs = refused;
  if (!fits) {
    prover->needs.count = mark;
    range = is_invariant ? of_invariant(prover, value) : anything(value->type);
  }
  if (is_invariant) return range;
  return keep_to_steps(prover, value, range, facts_refine(prover, value, range, facts));
}

bool range_excludes_overflow(Prover *prover, Instruction *operation) {
  Range range = of_operation(prover, operation, facts_at(prover, operation->block), false);
  return stays_within(prover, range, limits_of(operation->type));
}
