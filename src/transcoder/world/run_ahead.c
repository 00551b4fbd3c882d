#include "world/run_ahead.h"

#include "analysis/effects.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "types/members.h"

enum { MOST_CALL_DEPTH = 4 };

bool instruction_is_stage(const Instruction *instruction) {
  return instruction->op == OP_PARALLEL_FOR && instruction->flags & FLAG_DISTRIBUTED;
}

bool block_starts_time_loop(const Block *header) {
  if (header->loop != header) return false;
  FOR_EACH_BLOCK (block, header->function) {
    if (!block_is_in_loop(block, header)) continue;
    FOR_EACH_INSTRUCTION (instruction, block)
      if (instruction_is_stage(instruction)) return true;
  }
  return false;
}

static bool is_local_of_iteration(const Origin *origin) {
  return origin->loop && (origin->instruction->op == OP_SLOT || origin->instruction->flags & FLAG_ON_STACK);
}

void run_ahead_list_writes(EntryPoint *entry, const MemoryUse *use) {
  FOR_EACH (access, use->accesses)
    if (access.loop && access.is_write && !is_local_of_iteration(access.place->origin))
      LIST_PUSH(entry->function->arena, entry->loop_writes,
                ((HostWrite){.field = access.place->field, .element = access.place->element}));
}

/* False if it may lead anywhere. */
static bool find_place(Instruction *address, Place *place) {
  address = instruction_strip_casts(address);
  if (address->op == OP_STATIC || (address->op == OP_FIELD && address->field->owner->kind == TYPE_CLASS))
    place->field = field_place(address->field);
  else if (address->op == OP_ELEMENT)
    place->element = address->type->element;
  else
    return opcode_is(address->op, CLASS_ADDRESS) && find_place(OPERAND(address, 0), place);
  return true;
}

static bool loops_may_write(const EntryPoint *entry, Instruction *address) {
  Place place = {0};
  if (!find_place(address, &place)) return true;
  FOR_EACH (write, entry->loop_writes)
    if (places_may_overlap(&place, &(Place){.field = (Field *)write.field, .element = write.element})) return true;
  return false;
}

static bool must_wait(const EntryPoint *entry, Instruction *instruction, int depth);

static bool call_must_wait(const EntryPoint *entry, Function *callee, int depth) {
  if (depth == MOST_CALL_DEPTH) return true;
  function_find_loops(callee);
  FOR_EACH_IN_FUNCTION (instruction, callee)
    if (block_may_repeat(instruction->block) || must_wait(entry, instruction, depth + 1)) return true;
  return false;
}

static bool must_wait(const EntryPoint *entry, Instruction *instruction, int depth) {
  if (instruction_is_private_access(instruction) || instruction->flags & FLAG_ON_STACK) return false;
  /* What is released is used again only by an allocation, which waits. */
  if (instruction_is_intrinsic(instruction, INTRINSIC_RELEASE_ROUND) ||
      instruction_is_intrinsic(instruction, INTRINSIC_COLLECTION_IS_DUE))
    return false;
  if (instruction->op == OP_CALL) return call_must_wait(entry, instruction->callee, depth);
  int effects = instruction_effects(instruction) & ~(EFFECT_THREAD | EFFECT_FAULTS);
  if (instruction->op == OP_LOAD && effects == EFFECT_READS) return loops_may_write(entry, OPERAND(instruction, 0));
  return effects || instruction_is_foreign(instruction);
}

static bool enters_serial_loop(const Instruction *instruction) {
  if (!instruction_is_terminator(instruction)) return false;
  FOR_EACH (successor, instruction->block->successors)
    if (successor->loop == successor && !block_starts_time_loop(successor)) return true;
  return false;
}

static void add_join(Instruction *before) {
  Builder builder = builder_before(before);
  build_intrinsic(&builder, INTRINSIC_JOIN_STAGES, NULL, OPERANDS(NULL));
}

/* Follows the paths from `first`, on which a loop may still be running, up to a join or the next loop. */
static void join_after(const EntryPoint *entry, Arena *arena, Map *seen, Instruction *first) {
  InstructionList starts = {0};
  LIST_PUSH(arena, starts, first);
  FOR_EACH (start, starts) {
    for (Instruction *next = start; next; next = next->next) {
      if (instruction_is_stage(next) || instruction_is_intrinsic(next, INTRINSIC_JOIN_STAGES)) break;
      if (must_wait(entry, next, 0) || enters_serial_loop(next)) {
        add_join(next);
        break;
      }
      if (next->next) continue;
      FOR_EACH (successor, next->block->successors)
        if (map_add_pair(arena, seen, successor, NULL)) LIST_PUSH(arena, starts, successor->first);
    }
  }
}

void run_ahead_add_joins(EntryPoint *entry, bool after_each_loop) {
  Function *kernel = entry->function;
  function_find_loops(kernel);
  Arena *scratch = arena_open_scratch(kernel->arena);
  Map seen = {0};
  FOR_EACH_IN_FUNCTION (loop, kernel) {
    if (!instruction_is_stage(loop)) continue;
    if (after_each_loop || kernel->is_irreducible)
      add_join(loop->next);
    else
      join_after(entry, scratch, &seen, loop->next);
  }
  arena_close_scratch(scratch);
}
