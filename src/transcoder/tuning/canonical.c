#include "tuning/canonical.h"

#include "ir/control.h"
#include "ir/graph.h"
#include "types/types.h"

#include "tuning/inner_loops.h"
#include "tuning/loop_copy.h"
#include <stdlib.h>

/* Each pair of accesses is compared. */
enum { MOST_ACCESSES = 200 };

static Builder builder_ahead_of(const Loop *loop) {
  Builder builder = builder_before(block_insert_on_edge(loop->entering, loop->header)->last);
  builder.position = loop->header->last->position;
  return builder;
}

static Instruction *build_form(Builder *builder, const Loop *loop, const Affine *form, Type *type) {
  Instruction *sum = build_constant(builder, type, 0), *constant = sum;
  FOR_EACH (monomial, *form) {
    Instruction *product = build_constant(builder, type, monomial.coefficient);
    for (int i = 0; i < monomial.degree; i++)
      product = build(builder, OP_MULTIPLY, type, loop_copy_invariant(builder, loop, monomial.factors[i]), product);
    if (monomial.degree) sum = build(builder, OP_ADD, type, sum, product);
    if (!monomial.degree) constant = product;
  }
  /* The ranges see through a sum whose constant comes last. */
  return build(builder, OP_ADD, type, sum, constant);
}

/* Counters */

static bool fits_int32(Guard *guard, const Loop *loop, const Affine *form) {
  Prover *prover = &guard->prover;
  prover_start(prover);
  Range range = range_of_form(prover, form, facts_at(prover, loop->entering));
  if (!range_is_within(prover, range, range_of_type(loop->trips.counter->type))) return false;
  guard_accept(guard);
  return true;
}

static bool varies_in_nest(const void *nest, Instruction *value) {
  return !nest_is_invariant((Nest *)nest, value);
}

/* Its bounds move together, as those of a chunk do. */
static bool has_moving_window(Guard *guard, const Loop *loop, Affine *length) {
  Affine first = affine_of(loop->trips.first), limit = affine_of(loop->trips.limit);
  *length = affine_add(&limit, -1, &first);
  Affine rest = *length;
  return !nest_is_invariant(guard->nest, loop->trips.first) &&
         affine_extract(&rest, (ValueTest){varies_in_nest, guard->nest}).count == 0 &&
         fits_int32(guard, loop, &limit) && fits_int32(guard, loop, &first);
}

static bool has_only_int32(const Affine *form) {
  FOR_EACH (monomial, *form) {
    for (int i = 0; i < monomial.degree; i++)
      if (monomial.factors[i]->type->kind != TYPE_INT32) return false;
  }
  return true;
}

static void set_test(const Loop *loop, Instruction *counter, Instruction *limit) {
  Builder builder = builder_before(loop->header->last);
  Opcode op = loop->tests.items[0].holds ? OP_LESS : OP_GREATER_EQUAL;
  OPERAND(loop->header->last, 0) = build_compare(&builder, op, counter, limit);
}

/* The old counter stays, as one more induction variable. */
static void add_counter(const Loop *loop, Builder *ahead, Instruction *count) {
  Builder builder = builder_before(loop->header->first);
  Instruction *counter = build(&builder, OP_PHI, count->type, NULL, NULL);
  builder.before = block_first_after_phis(loop->header);
  Instruction *next = build(&builder, OP_ADD, count->type, counter, build_int32(&builder, 1));
  counter->variable = build_slot(&builder, count->type, "step");
  FOR_EACH (predecessor, loop->header->predecessors)
    build_add_operand(&builder, counter, predecessor == ahead->block ? build_int32(&builder, 0) : next);
  set_test(loop, counter, count);
}

static bool count_by_ones(Guard *guard, const Loop *loop) {
  const TripCount *trips = &loop->trips;
  bool rises = trips->comparison == OP_LESS || trips->comparison == OP_LESS_EQUAL;
  if (!trips->never_wraps || !trips->increment || rises != (trips->increment > 0) ||
      trips->counter->type->kind != TYPE_INT32)
    return false;
  Affine span, first = affine_of_factor(trips->first), limit = affine_of_factor(trips->limit);
  bool is_window = has_moving_window(guard, loop, &span) && has_only_int32(&span);
  if (loop_is_canonical(loop) && !is_window) return false;
  bool is_inclusive = trips->comparison == OP_LESS_EQUAL || trips->comparison == OP_GREATER_EQUAL;
  if (trips->increment == 1 && !is_window) {
    /* A `break` may be what keeps the counter from wrapping. */
    Affine one = affine_constant(1), past = affine_add(&limit, 1, &one);
    if (!fits_int32(guard, loop, &past)) return false;
    Builder ahead = builder_ahead_of(loop);
    Instruction *last = loop_copy_invariant(&ahead, loop, trips->limit);
    set_test(loop, trips->counter, build(&ahead, OP_ADD, last->type, last, build_int32(&ahead, 1)));
    return true;
  }
  if (!is_window) span = affine_add(&limit, -1, &first);
  Affine rounding = affine_constant(llabs(trips->increment) - !is_inclusive);
  Affine dividend = affine_add(&rounding, rises ? 1 : -1, &span);
  if (!fits_int32(guard, loop, &dividend)) return false;
  Builder ahead = builder_ahead_of(loop);
  Type *type = trips->counter->type;
  add_counter(loop, &ahead,
              build(&ahead, OP_DIVIDE, type, build_form(&ahead, loop, &dividend, type),
                    build_int32(&ahead, llabs(trips->increment))));
  return true;
}

/* Induction variables */

static bool is_opened_in(const void *loop, Instruction *value) {
  return value->op != OP_CONVERT && loop_defines(loop, value);
}

static bool varies_in_loop(const void *loop, Instruction *value) {
  return !loop_is_invariant(loop, value) || value->op == OP_DIVIDE || value->op == OP_REMAINDER;
}

/* What each iteration adds to the phi, if that is invariant. `o++` three times is a step of 3. */
static Affine step_of(const Loop *loop, Instruction *phi) {
  Affine step = {.count = -1}, itself = affine_of_factor(phi);
  Recurrence recurrence;
  bool is_simple = recurrence_of(phi, &recurrence);
  if (is_simple && recurrence.operation == OP_ADVANCE && recurrence.is_direct) step = affine_of_factor(recurrence.step);
  if (type_is_integer(phi->type) && type_scalar_size(phi->type) >= (int)sizeof(int32_t) && recurrence.next) {
    Affine next = affine_of_parts(recurrence.next, (ValueTest){is_opened_in, loop});
    step = affine_add(&next, -1, &itself);
  }
  Affine rest = step;
  return affine_extract(&rest, (ValueTest){varies_in_loop, loop}).count ? (Affine){.count = -1} : step;
}

static Instruction *after_iterations(Builder *builder, Instruction *start, Instruction *step, Instruction *count) {
  Instruction *distance = build(builder, OP_MULTIPLY, step->type, build_convert(builder, count, step->type), step);
  return build(builder, type_is_integer(start->type) ? OP_ADD : OP_ADVANCE, start->type, start, distance);
}

static bool is_used_after(const Loop *loop, const Instruction *value) {
  FOR_EACH (user, value->users)
    if (!loop_defines(loop, user)) return true;
  return false;
}

/* The loop is not empty, or is just so. */
static bool ends_at_limit(Guard *guard, const Loop *loop) {
  Affine first = affine_of_factor(loop->trips.first), limit = affine_of_factor(loop->trips.limit);
  Affine count = affine_add(&limit, -1, &first);
  Prover *prover = &guard->prover;
  prover_start(prover);
  Range range = range_of_form(prover, &count, facts_at(prover, loop->entering));
  if (loop->has_early_exit || !range_is_at_least(prover, range, 0) || !range_fits_int32(prover, range)) return false;
  guard_accept(guard);
  return true;
}

static bool replace_induction(Guard *guard, const Loop *loop, Instruction *phi) {
  Affine form = step_of(loop, phi);
  bool is_wide = type_scalar_size(phi->type) > (int)sizeof(int32_t);
  if (!affine_is_valid(&form) || ((is_wide || is_used_after(loop, phi)) && !ends_at_limit(guard, loop))) return false;
  Instruction *start = OPERAND(phi, block_predecessor_index(loop->header, loop->entering)), *first = loop->trips.first;
  Builder ahead = builder_ahead_of(loop), inside = builder_before(block_first_after_phis(loop->header));
  Instruction *step = build_form(&ahead, loop, &form, type_is_integer(phi->type) ? phi->type : ahead.universe->int64);
  Instruction *limit = loop_copy_invariant(&ahead, loop, loop->trips.limit);
  Instruction *last = after_iterations(&ahead, start, step, build(&ahead, OP_SUBTRACT, first->type, limit, first));
  Instruction *current =
      after_iterations(&inside, start, step, build(&inside, OP_SUBTRACT, first->type, loop->trips.counter, first));
  FOR_EACH (user, phi->users) {
    FOR_EACH (operand, user->operands)
      if (operand == phi && !loop_defines(loop, user) && !block_faults(user->block))
        OPERAND(user, operand_index) = last;
  }
  instruction_replace(phi, current);
  return true;
}

/* Inner loops come first: what they leave in a variable may make it an induction variable of the outer one. */
bool canonicalise_one_loop(Guard *guard) {
  LoopList loops = guard->nest->tree.loops;
  for (int i = loops.count - 1; i >= 0; i--) {
    const Loop *loop = loops.items[i];
    if (!loop->trips.counter || !loop->entering) continue;
    if (count_by_ones(guard, loop)) return true;
    for (Instruction *phi = loop->header->first; phi->op == OP_PHI && loop_is_canonical(loop); phi = phi->next)
      if (phi != loop->trips.counter && replace_induction(guard, loop, phi)) return true;
  }
  return false;
}

/* Loads */

static bool is_unwritten(Guard *guard, const MemoryAccesses *accesses, const MemoryAccess *load) {
  if (load->instruction->op != OP_LOAD || accesses->is_ordered || accesses->all.count > MOST_ACCESSES) return false;
  FOR_EACH (other, accesses->all)
    if (other.writes && !accesses_separate(guard, load, &other, true)) return false;
  FOR_EACH (other, accesses->all)
    if (other.writes) accesses_separate(guard, load, &other, false);
  return true;
}

static bool can_load_ahead(Guard *guard, const Loop *loop, const MemoryAccess *load) {
  Instruction *index = access_index(load);
  if (!index || load->element != OPERAND(load->instruction, 0) || load->element->op != OP_ELEMENT ||
      !loop_is_invariant(loop, load->element) || !facts_are_covered(&guard->prover, load->instruction->block, NULL))
    return false;
  /* A division may lie behind its check. */
  if (loop_defines(loop, index) && !opcode_is(index->op, CLASS_WRAPPING)) return false;
  return access_is_in_bounds(&guard->prover, load, facts_at(&guard->prover, loop->entering));
}

bool hoist_unwritten_loads(Guard *guard) {
  Nest *nest = guard->nest;
  bool has_any = false;
  add_preheaders(nest);
  MemoryAccesses accesses = accesses_of(nest);
  FOR_EACH (access, accesses.all) {
    Instruction *load = access.instruction;
    for (const Loop *loop = loop_of_block(&nest->tree, load->block); loop && loop->header; loop = loop->parent) {
      bool is_wanted = load->type->kind == TYPE_ARRAY || load->block == loop->header ||
                       (load->flags & FLAG_UNWRITTEN && type_is_integer(load->type));
      if (!is_wanted || !loop->entering || !is_unwritten(guard, &accesses, &access) ||
          !can_load_ahead(guard, loop, &access))
        break;
      guard_accept(guard);
      Builder builder = builder_before(loop->entering->last);
      access.element = OPERAND(load, 0) = loop_copy_invariant(&builder, loop, access.element);
      access.indices.items[0] = OPERAND(access.element, 1);
      instruction_remove(load);
      instruction_insert(load, builder.block, builder.before);
      has_any = true;
    }
  }
  return has_any;
}

static bool shares_loop_with_write(const MemoryAccesses *accesses, const MemoryAccess *load) {
  const Block *loop = load->instruction->block->loop;
  FOR_EACH (other, accesses->all)
    if (loop && other.writes && block_is_in_loop(other.instruction->block, loop)) return true;
  return false;
}

void mark_unwritten_loads(Guard *guard) {
  bool is_for_gpu = nest_is_for_gpu(guard->nest);
  MemoryAccesses accesses = accesses_of(guard->nest);
  FOR_EACH (access, accesses.all) {
    Extent extent;
    bool is_tight = false;
    /* A bare device pointer has no length to go by, so a loose extent would overlap everything. That is worth
     * risking only where a loop could not be shared otherwise. */
    if (access.has_invariant_base && !access.row &&
        (!access_extent(&guard->prover, &access, &extent, &is_tight) ||
         (!is_tight && is_for_gpu && !shares_loop_with_write(&accesses, &access))))
      continue;
    if (is_unwritten(guard, &accesses, &access)) access.instruction->flags |= FLAG_UNWRITTEN;
  }
}
