/* barriers.c: barriers that only some of the threads reach. */
#include "warnings/warnings.h"

#include "analysis/uniformity.h"
#include "warnings/thread_strides.h"
#include "world/report.h"

typedef struct {
  UniformityAnalysis analysis;
  Map visited;
} Search;

static bool differs_in_block(const Instruction *instruction) {
  return instruction_tells_threads_apart(instruction, ACROSS_BLOCK);
}

static bool differs_in_grid(const Instruction *instruction) {
  return instruction_tells_threads_apart(instruction, ACROSS_GRID);
}

static bool waits_for_all(const Instruction *instruction, ThreadGroup group) {
  if (group == ACROSS_BLOCK) return instruction->op == OP_BARRIER;
  return instruction_has(instruction, PROPERTY_GRID_BARRIER);
}

/* Why some threads may stay away from the instruction, or null. */
static const char *find_reason(CallContext *context, const Uniformity *uniformity, const Instruction *instruction) {
  Arena *arena = context->function->arena;
  if (instruction->flags & FLAG_DISTRIBUTED)
    return text_format(arena, "the parallel loop at %s may give some threads more iterations than others",
                       position_text(arena, context_position(context, instruction)));
  const Instruction *branch = uniformity_divergence(uniformity, instruction->block);
  if (!branch || context->function->is_irreducible || !branch->operands.count) return NULL;
  if (stride_is_uniform(thread_stride_of(context, OPERAND(branch, 0)))) return NULL;
  return text_format(arena, "the condition at %s depends on the thread",
                     position_text(arena, context_position(context, branch)));
}

static void visit(Search *search, CallContext *context, const Uniformity *uniformity, const char *outer_reason) {
  Function *function = context->function;
  if (!map_add_pair(function->arena, &search->visited, uniformity, outer_reason)) return;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (!(instruction_effects(instruction) & EFFECT_BARRIER)) continue;
    const char *reason = outer_reason ? outer_reason : find_reason(context, uniformity, instruction);
    if (reason && waits_for_all(instruction, context->group))
      report_in(function, context_position(context, instruction), DIAGNOSTIC_SPLIT_BARRIER,
                "only part of %s may reach this barrier: %s", context->group == ACROSS_GRID ? "the grid" : "a block",
                reason);
    CallContext *callee = instruction_is_call(instruction) ? context_of_call(context, instruction) : NULL;
    if (callee) visit(search, callee, uniformity_of_callee(&search->analysis, uniformity, instruction), reason);
  }
}

void barriers_report(const EntryPoint *entry) {
  Function *kernel = entry->function;
  const ThreadGroup groups[] = {ACROSS_BLOCK, ACROSS_GRID};
  for (int i = 0; i < COUNT_OF(groups) && entry->needs & HYB_NEEDS_BARRIERS; i++) {
    ThreadGroup group = groups[i];
    Search search = {.analysis.is_seed = group == ACROSS_GRID ? differs_in_grid : differs_in_block};
    visit(&search, context_of_kernel(kernel, group), uniformity_of(&search.analysis, kernel, NULL), NULL);
  }
}
