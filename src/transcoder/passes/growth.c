#include "passes/growth.h"

#include "analysis/call_graph.h"
#include "ir/graph.h"
#include "passes/cold_code.h"
#include "types/types.h"

/* In instructions. Code that allocates is slow anyway, so a call costs it little; arithmetic needs to be inlined. */
enum { MOST_GROWTH = 4000, MOST_ALLOCATING_GROWTH = 150, ALWAYS_INLINED = 60, ALLOCATION_SIZE = 30, LOOP_SIZE = 15 };
/* In instructions of a GPU, which has none for a division or a sine. The time of ptxas grows faster than a function. */
enum { LARGE_KERNEL = 12000, LARGE_COLD_FUNCTION = 500, MOST_TIGHT_GROWTH = 200, MOST_TIGHT_SIZE = 1500 };
enum { MOST_TIGHT_CALLER = 4000 };
enum { ALWAYS_INLINED_ON_GPU = 100, MATHEMATICS_SIZE = 90, DIVISION_SIZE = 20, FAULT_SIZE = 12 };

typedef struct {
  int64_t size, gpu_size; /* with the callees that are inlined into it */
  int64_t calls;
  bool is_body;     /* of a parallel loop, which may hand it views in registers */
  bool is_hot;      /* it does more than prepare an exception */
  bool is_outlined; /* by cold_code.h */
  bool is_tight;    /* a large kernel reaches it */
} Growth;

static Growth *growth_of(const Function *function) {
  return function->scratch;
}

static int own_size(const Instruction *instruction) {
  if (instruction_is_call(instruction)) return 1;
  if (instruction_effects(instruction) & EFFECT_HEAP) return ALLOCATION_SIZE;
  /* Compilers unroll loops. */
  if (instruction == instruction->block->last && instruction->block->loop == instruction->block) return LOOP_SIZE;
  return instruction->op != OP_FIELD && instruction->op != OP_CONVERT && instruction->op != OP_EXTRACT;
}

static int extra_size_on_gpu(const Instruction *instruction) {
  if (instruction_is_call(instruction)) return 0;
  if (instruction_effects(instruction) & EFFECT_FAULTS) return FAULT_SIZE;
  if (instruction_has(instruction, PROPERTY_MASKED) && !instruction_is_intrinsic(instruction, INTRINSIC_FMA))
    return instruction->type->kind == TYPE_FLOAT64 ? MATHEMATICS_SIZE : MATHEMATICS_SIZE / 3;
  return opcode_is(instruction->op, CLASS_DIVISION) || instruction_is_intrinsic(instruction, INTRINSIC_SQRT)
             ? DIVISION_SIZE
             : 0;
}

static void measure(const Function *function) {
  Growth *growth = growth_of(function);
  growth->size = growth->gpu_size = 0;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    bool inlines = instruction_is_call(instruction) && !instruction->callee->stays_out_of_line;
    Growth inlined = inlines ? *growth_of(instruction->callee) : (Growth){0};
    growth->size += own_size(instruction) + inlined.size;
    growth->gpu_size += own_size(instruction) + extra_size_on_gpu(instruction) + inlined.gpu_size;
  }
}

static bool is_too_large(const Function *function) {
  const Growth *growth = growth_of(function);
  int64_t added = growth->size * (growth->calls - 1);
  if (function->effects & (EFFECT_HEAP | EFFECT_OUTPUT)) return added > MOST_ALLOCATING_GROWTH;
  return growth->size > ALWAYS_INLINED && added > MOST_GROWTH;
}

static bool may_stay_out_on_gpu(const Function *function) {
  const Growth *growth = growth_of(function);
  return growth->calls && !growth->is_body && growth->gpu_size > ALWAYS_INLINED_ON_GPU;
}

static bool is_too_large_for_gpu(const Function *function) {
  const Growth *growth = growth_of(function);
  if (growth->is_outlined) return true;
  if (!may_stay_out_on_gpu(function)) return false;
  if (!growth->is_hot && growth->gpu_size > LARGE_COLD_FUNCTION) return true;
  return growth->is_tight &&
         (growth->gpu_size * (growth->calls - 1) > MOST_TIGHT_GROWTH || growth->gpu_size > MOST_TIGHT_SIZE);
}

/* Many callees, each small enough, can still make one function that is not. */
static void keep_callees_out(const Function *function) {
  FOR_EACH_IN_FUNCTION (call, function)
    if (call->op == OP_CALL && may_stay_out_on_gpu(call->callee)) call->callee->stays_out_of_line = true;
  measure(function);
}

static void mark_out_of_line(Program *program) {
  FOR_EACH (function, program->reached) {
    measure(function);
    if (growth_of(function)->is_tight && growth_of(function)->gpu_size > MOST_TIGHT_CALLER) keep_callees_out(function);
    function->stays_out_of_line = is_too_large(function) || function->is_recursive || function->is_continuation ||
                                  (program->target.is_gpu && is_too_large_for_gpu(function));
  }
}

static bool tighten_if_large(Function *kernel) {
  Arena *scratch = arena_open_scratch(kernel->arena);
  FunctionList functions = call_graph_from(scratch, kernel);
  int64_t size = 0;
  FOR_EACH (function, functions)
    if (function == kernel || function->stays_out_of_line) size += growth_of(function)->gpu_size;
  FOR_EACH (function, functions) growth_of(function)->is_tight |= size > LARGE_KERNEL;
  arena_close_scratch(scratch);
  return size > LARGE_KERNEL;
}

static bool gathers_atomics(const Program *program) {
  FOR_EACH (function, program->reached) {
    FOR_EACH_IN_FUNCTION (view, function)
      if (instruction_is_intrinsic(view, INTRINSIC_VIEW_TOTAL) || instruction_is_intrinsic(view, INTRINSIC_VIEW_BINS))
        return true;
  }
  return false;
}

/* Code that makes messages allocates or prints, so it is in no tuned loop. */
static void outline_cold_code(Program *program) {
  FunctionList reached = {0};
  FOR_EACH (function, program->reached) {
    int count = reached.count;
    if (growth_of(function)->is_tight && growth_of(function)->is_hot &&
        function->effects & (EFFECT_HEAP | EFFECT_OUTPUT))
      cold_code_outline(function, &reached);
    for (; count < reached.count; count++) {
      reached.items[count]->scratch = NEW(program->arena, Growth);
      *growth_of(reached.items[count]) = (Growth){.calls = 1, .is_outlined = true};
    }
    LIST_PUSH(program->arena, reached, function);
  }
  program->reached = reached;
}

void growth_limit(Program *program) {
  FOR_EACH (function, program->reached) function->scratch = NEW(program->arena, Growth);
  FOR_EACH (function, program->reached) {
    function_find_loops(function);
    FOR_EACH_IN_FUNCTION (call, function) {
      if (!instruction_is_call(call)) continue;
      growth_of(call->callee)->calls++;
      growth_of(call->callee)->is_body |= call->op != OP_CALL;
    }
  }
  FunctionList hot = cold_code_list_hot(program->arena, program);
  FOR_EACH (function, hot) growth_of(function)->is_hot = true;
  mark_out_of_line(program);
  bool has_large_kernel = false;
  FOR_EACH (entry, program->entry_points)
    has_large_kernel |= program->target.is_gpu && tighten_if_large(entry->function);
  if (!has_large_kernel) return;
  if (!program->options.is_debuggable) outline_cold_code(program);
  mark_out_of_line(program);
  program->has_compact_faults = !gathers_atomics(program);
}
