/* accumulators.c: scalar replacement. An element that a loop updates in each iteration stays in a register.
 *
 *   for (k = 0; k < n; k++)            sum = c[i];
 *     c[i] += a[i * n + k];            for (k = 0; k < n; k++) sum += a[i * n + k];
 *                                      c[i] = sum;
 *
 * The loop then carries a value, which teams.h and tiles.h can fold.
 * Where a check may fail, the loop still stores each update, but no longer waits to load it again.
 * Limits: an empty loop must not store,
 * so the guard rules that out where the bounds are invariant, and a test does elsewhere. */
#include "tuning/accumulators.h"

#include "ir/control.h"
#include "ir/graph.h"
#include "tuning/checks.h"
#include "tuning/independence.h"
#include "tuning/loop_copy.h"

static bool is_same_place(const MemoryAccess *first, const MemoryAccess *second) {
  const Instruction *one = OPERAND(first->instruction, 0), *other = OPERAND(second->instruction, 0);
  if (one == other) return true;
  Affine subscript = access_subscript(first), other_subscript = access_subscript(second);
  return one == first->element && other == second->element && first->base && first->base == second->base &&
         one->type == other->type && affine_equal(&subscript, &other_subscript);
}

static bool may_fault(const Loop *loop) {
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (instruction, block)
      if (instruction_may_fault(instruction)) return true;
  }
  return false;
}

/* It cannot be the check of an invariant address, which the load ahead of the loop would pass by. */
static bool is_check_of_varying(const Loop *loop, const Instruction *check) {
  if (check->op != OP_CHECK_INDEX) return instruction_is_check(check) && !loop_is_invariant(loop, OPERAND(check, 0));
  return !loop_is_invariant(loop, OPERAND(check, 0)) || !loop_is_invariant(loop, OPERAND(check, 1));
}

static bool can_keep(const Loop *loop) {
  if (!loop_is_canonical(loop) || !loop->entering || loop->has_early_exit) return false;
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (instruction, block)
      if ((instruction_may_fault(instruction) && (block == loop->header || !is_check_of_varying(loop, instruction))) ||
          (block == loop->header && instruction_effects(instruction) & EFFECT_READS))
        return false;
  }
  return true;
}

/* Finds the loop's accesses of the place that the store writes, if nothing else in it can reach that place. */
static bool find_uses(Guard *guard, const MemoryAccesses *accesses, const Loop *loop, const MemoryAccess *store,
                      InstructionList *uses) {
  FOR_EACH (other, accesses->all) {
    if (!loop_defines(loop, other.instruction)) continue;
    bool is_plain =
        (other.instruction->op == OP_LOAD || other.instruction->op == OP_STORE) && !other.instruction->flags;
    if (is_plain && is_same_place(store, &other))
      LIST_PUSH(guard->nest->arena, *uses, other.instruction);
    else if (!accesses_commute(guard, store, &other, loop))
      return false;
  }
  return true;
}

static bool is_never_empty(Guard *guard, const Loop *loop) {
  Prover *prover = &guard->prover;
  prover_start(prover);
  Range first = range_of(prover, loop->trips.first, (FactList){0});
  Range limit = range_of(prover, loop->trips.limit, (FactList){0});
  if (!range_is_point(first) || !range_is_point(limit) || !prover_need(prover, linear_plus(first.low, 1), limit.low))
    return false;
  guard_accept(guard);
  return true;
}

/* Copies between the place and the slot on an edge, if the loop runs at all. */
static void copy_on_edge(Block *edge, const Loop *loop, Instruction *address, Instruction *slot, bool is_load,
                         Instruction *runs) {
  Builder builder = builder_before(edge->last);
  builder.position = loop->header->last->position;
  Block *after = build_split(&builder), *skipped = runs ? build_if(&builder, runs) : NULL;
  address = loop_copy_invariant(&builder, loop, address);
  build_store(&builder, is_load ? slot : address, build_load(&builder, is_load ? address : slot));
  if (skipped) build_end(&builder, skipped);
  build_jump(&builder, after);
}

static void keep(Guard *guard, const Loop *loop, const MemoryAccess *store, InstructionList uses) {
  Instruction *address = OPERAND(store->instruction, 0), *runs = NULL;
  const char *name = nest_name(guard->nest, address);
  bool may_be_empty = !is_never_empty(guard, loop), stores_each = may_fault(loop);
  Block *entry = block_insert_on_edge(loop->entering, loop->header);
  Block *exit = block_insert_on_edge(loop->header, loop_exit(loop));
  Builder builder = builder_before(entry->last);
  Instruction *slot = build_slot(&builder, address->type->element, text_format(guard->nest->arena, "%s_element", name));
  if (may_be_empty) {
    runs = build_compare(&builder, OP_LESS, loop->trips.first, loop_copy_invariant(&builder, loop, loop->trips.limit));
    /* Otherwise the loops around would seem to carry it. */
    build_store(&builder, slot, build_constant(&builder, address->type->element, 0));
  }
  copy_on_edge(entry, loop, address, slot, true, runs);
  if (!stores_each) copy_on_edge(exit, loop, address, slot, false, runs);
  FOR_EACH (use, uses) {
    builder = builder_before(use);
    if (stores_each && use->op == OP_STORE) build_store(&builder, OPERAND(use, 0), OPERAND(use, 1));
    OPERAND(use, 0) = slot;
  }
}

bool keep_one_accumulator(Guard *guard) {
  Nest *nest = guard->nest;
  MemoryAccesses accesses = accesses_of(nest);
  if (independence_obstacle(nest, &accesses)) return false;
  FOR_EACH (store, accesses.all) {
    Instruction *instruction = store.instruction;
    const Loop *loop = loop_of_block(&nest->tree, instruction->block);
    InstructionList uses = {0};
    if (instruction->op != OP_STORE || instruction->flags || !loop || !can_keep(loop) ||
        !loop_is_invariant(loop, OPERAND(instruction, 0)) || !loop_always_runs(loop, instruction->block) ||
        !find_uses(guard, &accesses, loop, &store, &uses))
      continue;
    bool loads = false;
    FOR_EACH (use, uses) loads |= use->op == OP_LOAD;
    if (!loads && may_fault(loop)) continue;
    keep(guard, loop, &store, uses);
    return true;
  }
  return false;
}
