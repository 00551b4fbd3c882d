#include "world/joins.h"

#include "ir/exceptions.h"
#include "ir/graph.h"
#include "world/block_kernels.h"

typedef struct {
  Arena *arena;
  EntryPoint *entry;
  const MemoryUse *use;
} Joins;

static bool deals_alike(const Instruction *first, const Instruction *second) {
  return first && second && instructions_are_same(OPERAND(first, 0), OPERAND(second, 0)) &&
         (first != second || OPERAND(first, 0)->op == OP_CONSTANT || !OPERAND(first, 0)->block);
}

static bool is_in_one_thread(const Access *first, const Access *second) {
  return first->is_own_element && second->is_own_element && deals_alike(first->loop, second->loop);
}

/* A null loop stands for all the code outside loops. */
static bool conflict(const Joins *joins, const Instruction *loop, const Instruction *other) {
  FOR_EACH (first, joins->use->accesses) {
    if (first.loop != loop || !place_is_host(first.place)) continue;
    FOR_EACH (second, joins->use->accesses)
      if (second.loop == other && (first.is_write || second.is_write) && place_is_host(second.place) &&
          places_may_overlap(first.place, second.place) && !is_in_one_thread(&first, &second))
        return true;
  }
  return false;
}

/* Each thread may keep a total of its own in a captured variable. In .NET that would be a race. */
static bool is_accumulator(const Joins *joins, const Access *write) {
  if (write->is_atomic || !write->place->field) return false;
  FOR_EACH (read, joins->use->accesses)
    if (read.is_observed && read.loop == write->loop && read.place == write->place) return true;
  return false;
}

static void refuse_private_results(const Joins *joins, const Instruction *loop, const Instruction *later) {
  FOR_EACH (write, joins->use->accesses) {
    if (write.loop != loop || !write.is_write || !place_is_made_outside_loops(write.place) ||
        place_is_shared_memory(write.place) || is_accumulator(joins, &write))
      continue;
    const Type *type = write.place->origin->instruction->type;
    bool is_exception = type->element == thrown_type(type->universe);
    FOR_EACH (read, joins->use->accesses)
      if (read.loop == later && read.is_observed && read.place == write.place && !is_in_one_thread(&write, &read))
        block_kernel_refuse(
            joins->entry, joins->entry->function, is_exception ? loop->position : write.position, DIAGNOSTIC_BLOCK_LOOP,
            is_exception ? "only the thread that threw would come to the handler around this loop"
                         : "this loop writes to a variable or array of which each thread has its own, so the code "
                           "after it would miss the iterations of the other threads");
  }
}

static bool accesses_memory(const Instruction *instruction) {
  return instruction->op != OP_BARRIER && instruction_effects(instruction) & (EFFECT_READS | EFFECT_WRITES);
}

static const Instruction *phase_of(const Instruction *instruction) {
  return instruction->op == OP_PARALLEL_FOR ? instruction : NULL;
}

/* The loops, and null for other code, that access memory and may run after the loop, or before it. */
static InstructionList phases_around(const Joins *joins, const Instruction *loop, bool is_after) {
  InstructionList phases = {0};
  Map seen = {0};
  BlockList blocks = {0};
  LIST_PUSH(joins->arena, blocks, loop->block);
  FOR_EACH (block, blocks) {
    const Instruction *start = block_index ? (is_after ? block->first : block->last)
                               : is_after  ? loop->next
                                           : loop->previous;
    for (const Instruction *other = start; other; other = is_after ? other->next : other->previous)
      if (accesses_memory(other) && map_add_pair(joins->arena, &seen, phase_of(other), joins))
        LIST_PUSH(joins->arena, phases, (Instruction *)phase_of(other));
    BlockList neighbours = is_after ? block->successors : block->predecessors;
    FOR_EACH (neighbour, neighbours)
      if (map_add_pair(joins->arena, &seen, neighbour, NULL)) LIST_PUSH(joins->arena, blocks, neighbour);
  }
  return phases;
}

static bool needs_join(const Joins *joins, const Instruction *loop, bool is_after) {
  InstructionList phases = phases_around(joins, loop, is_after);
  bool is_needed = false;
  FOR_EACH (phase, phases) {
    if (is_after) refuse_private_results(joins, loop, phase);
    /* An earlier loop has a join of its own. */
    is_needed = is_needed || ((is_after || !phase) && conflict(joins, loop, phase));
  }
  return is_needed;
}

static void add_join(EntryPoint *entry, const Instruction *loop, Instruction *before) {
  Builder builder = builder_before(before);
  builder.position = loop->position;
  build_intrinsic(&builder, INTRINSIC_JOIN_LOOPS, NULL, OPERANDS(NULL));
  entry->needs |= HYB_NEEDS_JOINS;
  if (!entry->join_position) entry->join_position = loop->position;
}

void joins_add(Arena *scratch, EntryPoint *entry, const MemoryUse *use, InstructionList loops) {
  const Joins joins = {scratch, entry, use};
  bool *before = NEW_ARRAY(scratch, bool, loops.count), *after = NEW_ARRAY(scratch, bool, loops.count);
  FOR_EACH (loop, loops) {
    before[loop_index] = needs_join(&joins, loop, false);
    after[loop_index] = needs_join(&joins, loop, true);
  }
  FOR_EACH (loop, loops) {
    if (before[loop_index]) add_join(entry, loop, loop);
    if (after[loop_index]) add_join(entry, loop, loop->next);
  }
}
