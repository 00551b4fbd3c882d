#include "tuning/accesses.h"

#include "analysis/field_runs.h"
#include "ir/graph.h"
#include "types/layout.h"
#include "types/types.h"

static Instruction *without_idle_casts(Instruction *address) {
  while (address->op == OP_CONVERT && type_is_address(OPERAND(address, 0)->type) &&
         type_same_storage(OPERAND(address, 0)->type->element, address->type->element))
    address = OPERAND(address, 0);
  return address;
}

static void locate(Region *region, Touch *touch, Instruction *address) {
  address = without_idle_casts(address);
  while (address->op == OP_FIELD && address->field->owner->kind != TYPE_CLASS)
    address = without_idle_casts(OPERAND(address, 0));
  touch->element = address;
  if (address_field(address)) {
    touch->field = field_place(address->field);
    return;
  }
  bool is_indexed = address->op == OP_ELEMENT || address->op == OP_ADVANCE;
  Instruction *base = is_indexed ? OPERAND(address, 0) : address;
  if (address->op != OP_ELEMENT) base = without_idle_casts(base);
  /* The host has no way to hand over the address of a field. */
  touch->is_in_array = address->op == OP_ELEMENT || region_source(region, base) != SOURCE_UNKNOWN;
  if (!touch->is_in_array || !region_is_invariant(region, base)) return;
  touch->base = base;
  touch->index = is_indexed ? OPERAND(address, 1) : NULL;
}

static bool stays_private(const Instruction *instruction) {
  FOR_EACH (operand, instruction->operands)
    if (type_layout(operand->type)->has_pointers &&
        (!address_is_private(operand) || (operand->type->element && type_layout(operand->type->element)->has_pointers)))
      return false;
  return instruction->op == OP_NATIVE && instruction->operands.count;
}

/* Interlocked, or our own AtomicAdd, AtomicMin and AtomicMax, which are no fences. */
static bool updates_atomically(const Instruction *native) {
  return instruction_atomic_operator(native) != ATOMIC_NONE && !instruction_is_foreign(native);
}

Touches touches_of(Region *region) {
  Touches touches = {0};
  FOR_EACH_IN_FUNCTION (instruction, region->function) {
    int effects = instruction_effects(instruction);
    if (instruction->op == OP_BARRIER || instruction->flags & FLAG_ON_STACK) continue;
    bool is_atomic = updates_atomically(instruction);
    bool has_address = instruction->op == OP_LOAD || instruction->op == OP_STORE || is_atomic;
    touches.is_ordered |=
        (effects & EFFECT_ORDERED && !(effects & EFFECT_BARRIER)) || (is_atomic && instruction->users.count);
    if (!(effects & (EFFECT_READS | EFFECT_WRITES))) continue;
    if (has_address ? address_is_private(OPERAND(instruction, 0)) : stays_private(instruction)) continue;
    Touch touch = {.instruction = instruction, .writes = effects & EFFECT_WRITES, .order = touches.all.count};
    if (has_address) locate(region, &touch, OPERAND(instruction, 0));
    /* A call that stayed a call may hold atomic operations. */
    touches.is_ordered |= instruction->op == OP_CALL && touch.writes;
    LIST_PUSH(region->arena, touches.all, touch);
  }
  return touches;
}

bool touch_may_precede(const Touch *first, const Touch *second) {
  const Block *loop = first->instruction->block->loop;
  while (loop && loop->outer_loop) loop = loop->outer_loop;
  return first->order < second->order || (loop && block_is_in_loop(second->instruction->block, loop));
}

static bool is_in_step(Region *region, Instruction *index) {
  if (index->op == OP_CONVERT)
    return type_is_integer(OPERAND(index, 0)->type) && type_scalar_size(index->type) >= 4 &&
           is_in_step(region, OPERAND(index, 0));
  if (index->op != OP_ADD && index->op != OP_SUBTRACT) return region_axis(region, index) == 0;
  if (region_is_invariant(region, OPERAND(index, 1))) return is_in_step(region, OPERAND(index, 0));
  return index->op == OP_ADD && region_is_invariant(region, OPERAND(index, 0)) && is_in_step(region, OPERAND(index, 1));
}

bool touch_is_in_step(Region *region, const Touch *touch) {
  return region->call->integer == 1 && touch->index && is_in_step(region, touch->index);
}

/* A block on the path counts as reaching them, since a loop has to end some time. */
static bool reaches(Block *block, InstructionList instructions, bool is_first, bool *seen) {
  if (seen[block->index]) return true;
  seen[block->index] = true;
  FOR_EACH_INSTRUCTION (instruction, block) {
    FOR_EACH (wanted, instructions)
      if (instruction == wanted) return true;
    if (instruction->op == OP_RETURN || (is_first && instruction_effects(instruction) & EFFECT_FAULTS)) return false;
  }
  FOR_EACH (successor, block->successors)
    if (!reaches(successor, instructions, is_first, seen)) return false;
  return true;
}

bool function_always_reaches(Function *function, InstructionList instructions, bool is_first) {
  return reaches(function->blocks.items[0], instructions, is_first,
                 NEW_ARRAY(function->arena, bool, function->blocks.count));
}

/* Whatever bounds such an index has only repeat the array's length. */
static bool is_loaded(const Instruction *index) {
  while (index->op == OP_CONVERT || index->op == OP_SELECT) index = OPERAND(index, index->op == OP_SELECT);
  return index->op == OP_LOAD;
}

bool touch_extent(Prover *prover, const Touch *touch, Extent *extent, bool *is_tight) {
  prover_start(prover);
  *extent = (Extent){.base = touch->base};
  *is_tight = true;
  if (!touch->index) return touch->base != NULL;
  Block *block = touch->instruction->block;
  Range range = range_of(prover, touch->index, facts_at(prover, block));
  *is_tight =
      range.is_known && !range.is_loose && !is_loaded(touch->index) && facts_were_heeded(prover, block, touch->index);
  if (!*is_tight) {
    prover_start(prover);
    prover->trusts_checks = prover->refuses_needs = true;
    range = range_of(prover, touch->index, facts_at(prover, block));
    prover->trusts_checks = prover->refuses_needs = false;
  }
  if (!*is_tight && touch->base->type->kind == TYPE_ARRAY) {
    Linear last = linear_plus(range_of_length(prover, touch->base, (FactList){0}).high, -1);
    range = (Range){.high = range.is_known ? linear_combine(&prover->terms, TERM_LEAST, range.high, last) : last,
                    .is_known = true};
  }
  extent->low = range.low;
  extent->high = range.high;
  return range.is_known && linear_is_valid(range.high) && (*is_tight || linear_lowest(range.low) >= 0);
}

static void widen_extent(Terms *terms, Extent *extent, const Extent *more) {
  extent->low = linear_combine(terms, TERM_LEAST, extent->low, more->low);
  extent->high = linear_combine(terms, TERM_GREATEST, extent->high, more->high);
}

bool touches_separate(Guard *guard, const Touch *first, const Touch *second, bool is_trial) {
  if (first->field || second->field)
    return first->field != second->field && (first->field || first->is_in_array) &&
           (second->field || second->is_in_array);
  if (!first->base || !second->base || first->base == second->base) return false;
  Separation wanted;
  bool is_tight = false;
  for (int side = 0; side < 2; side++) {
    if (!touch_extent(&guard->prover, side ? second : first, side ? &wanted.second : &wanted.first, &is_tight))
      return false;
    if (!is_trial) guard_accept(guard);
  }
  if (is_trial) return true;
  FOR_EACH (known, guard->separations) {
    bool is_swapped = known.first.base == second->base && known.second.base == first->base;
    if (!is_swapped && (known.first.base != first->base || known.second.base != second->base)) continue;
    widen_extent(&guard->prover.terms, &known.first, is_swapped ? &wanted.second : &wanted.first);
    widen_extent(&guard->prover.terms, &known.second, is_swapped ? &wanted.first : &wanted.second);
    guard->separations.items[known_index] = known;
    return true;
  }
  LIST_PUSH(guard->region->arena, guard->separations, wanted);
  return true;
}
