#include "passes/cold_code.h"

#include "analysis/effects.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "passes/splitting.h"

enum { LEAST_WORK = 2 };

void cold_code_find(Function *function) {
  for (int i = function->blocks.count - 1; i >= 0; i--) {
    Block *block = function->blocks.items[i];
    block->scratch = block->last->op == OP_RETURN ? block : NULL;
    FOR_EACH (successor, block->successors)
      if (successor->index <= i || successor->scratch) block->scratch = block;
  }
}

FunctionList cold_code_list_hot(Arena *arena, const Program *program) {
  FunctionList hot = {0};
  Map seen = {0};
  FOR_EACH (entry, program->entry_points)
    if (map_add_pair(arena, &seen, entry->function, NULL)) LIST_PUSH(arena, hot, entry->function);
  FOR_EACH (function, hot) {
    cold_code_find(function);
    FOR_EACH_IN_FUNCTION (call, function)
      if (instruction_is_call(call) && call->block->scratch && map_add_pair(arena, &seen, call->callee, NULL))
        LIST_PUSH(arena, hot, call->callee);
  }
  return hot;
}

/* Counts the calls and allocations of what the block dominates; false if that cannot move as one piece with `start`. */
static bool count_work(const Block *start, const Block *block, int *work) {
  FOR_EACH_INSTRUCTION (instruction, block) {
    if (instruction_effects(instruction) & (EFFECT_LOOP | EFFECT_SHARED | EFFECT_BARRIER)) return false;
    *work += instruction_is_call(instruction) || instruction_is_allocation(instruction);
  }
  FOR_EACH (successor, block->successors)
    if (!block_dominates(start, successor)) return false;
  FOR_EACH (child, block->dominated)
    if (!count_work(start, child, work)) return false;
  return true;
}

static void find_starts(Arena *arena, Block *block, BlockList *starts) {
  int work = 0;
  if (!block->scratch && block->predecessors.count == 1 && block->first->op != OP_PHI &&
      count_work(block, block, &work)) {
    if (work >= LEAST_WORK) LIST_PUSH(arena, *starts, block);
    return;
  }
  FOR_EACH (child, block->dominated) find_starts(arena, child, starts);
}

static Function *outline(Arena *arena, Block *start) {
  Builder builder = builder_at_end(block_insert_on_edge(start->predecessors.items[0], start));
  builder.position = start->first->position;
  InstructionList arguments = {0};
  Function *cold = split_off(arena, start, &arguments);
  cold->name = text_format(cold->arena, "%s throws", cold->name);
  cold->result = builder.universe->nothing;
  function_find_loops(cold);
  cold->effects = effects_of_body(cold);
  cold->state = FUNCTION_READY;
  cold->is_reached = true;
  build_call(&builder, cold, arguments.items);
  build(&builder, OP_UNREACHABLE, NULL, NULL, NULL);
  return cold;
}

void cold_code_outline(Function *function, FunctionList *made) {
  if (function->entry) return;
  function_find_dominators(function);
  cold_code_find(function);
  if (!function->blocks.items[0]->scratch) return;
  Arena *scratch = arena_open_scratch(function->arena);
  BlockList starts = {0};
  find_starts(scratch, function->blocks.items[0], &starts);
  FOR_EACH (start, starts) {
    Function *cold = outline(scratch, start);
    LIST_PUSH(function->arena, *made, cold);
  }
  arena_close_scratch(scratch);
  function_find_loops(function);
}
