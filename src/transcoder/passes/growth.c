#include "passes/growth.h"

#include "ir/graph.h"

/* In instructions. Code that allocates is slow anyway, so a call costs it little; arithmetic needs to be inlined. */
enum { MOST_GROWTH = 4000, MOST_ALLOCATING_GROWTH = 150, ALWAYS_INLINED = 60, ALLOCATION_SIZE = 30, LOOP_SIZE = 15 };

typedef struct {
  int64_t size; /* with the callees that are inlined into it */
  int64_t calls;
} Growth;

static int64_t size_of(const Instruction *instruction) {
  if (instruction_is_call(instruction))
    return 1 + (instruction->callee->stays_out_of_line ? 0 : ((Growth *)instruction->callee->scratch)->size);
  if (instruction_effects(instruction) & EFFECT_HEAP) return ALLOCATION_SIZE;
  /* Compilers unroll loops. */
  if (instruction == instruction->block->last && instruction->block->loop == instruction->block) return LOOP_SIZE;
  return instruction->op != OP_FIELD && instruction->op != OP_CONVERT && instruction->op != OP_EXTRACT;
}

void growth_limit(Program *program) {
  FOR_EACH (function, program->reached) function->scratch = NEW(program->arena, Growth);
  FOR_EACH (function, program->reached) {
    FOR_EACH_IN_FUNCTION (call, function)
      if (instruction_is_call(call)) ((Growth *)call->callee->scratch)->calls++;
  }
  FOR_EACH (function, program->reached) {
    Growth *growth = function->scratch;
    function_find_loops(function);
    FOR_EACH_IN_FUNCTION (instruction, function) growth->size += size_of(instruction);
    bool allocates = function->effects & (EFFECT_HEAP | EFFECT_OUTPUT);
    int64_t added = growth->size * (growth->calls - 1);
    bool is_large = allocates ? added > MOST_ALLOCATING_GROWTH : growth->size > ALWAYS_INLINED && added > MOST_GROWTH;
    function->stays_out_of_line = is_large || function->is_recursive || function->is_continuation;
  }
}
