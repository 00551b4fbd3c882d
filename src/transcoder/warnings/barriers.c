/* barriers.c: barriers that only some of the threads reach. */
#include "warnings/warnings.h"

#include "analysis/uniformity.h"
#include "warnings/slope.h"
#include "world/report.h"

typedef struct {
  UniformityAnalysis analysis;
  Map visited;
} Search;

static bool differs_in_block(const Instruction *instruction) {
  return slope_has_source(instruction, ACROSS_BLOCK);
}

static bool differs_in_grid(const Instruction *instruction) {
  return slope_has_source(instruction, ACROSS_GRID);
}

static bool waits_for_all(const Instruction *instruction, SlopeRange range) {
  if (range == ACROSS_BLOCK) return instruction->op == OP_BARRIER;
  return instruction_has(instruction, PROPERTY_GRID_BARRIER);
}

/* Why some threads may stay away from the instruction, or null. */
static const char *find_reason(CallChain *chain, const Uniformity *uniformity, const Instruction *instruction) {
  Arena *arena = chain->function->arena;
  if (instruction->flags & FLAG_DISTRIBUTED)
    return text_format(arena, "the parallel loop at %s may give some threads more iterations than others",
                       position_text(arena, chain_position(chain, instruction)));
  const Instruction *branch = uniformity_divergence(uniformity, instruction->block);
  if (!branch || chain->function->is_irreducible || !branch->operands.count) return NULL;
  if (slope_is_flat(slope_of(chain, OPERAND(branch, 0)))) return NULL;
  return text_format(arena, "the condition at %s depends on the thread",
                     position_text(arena, chain_position(chain, branch)));
}

static void visit(Search *search, CallChain *chain, const Uniformity *uniformity, const char *outer_reason) {
  Function *function = chain->function;
  if (!map_add_pair(function->arena, &search->visited, uniformity, outer_reason)) return;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (!(instruction_effects(instruction) & EFFECT_BARRIER)) continue;
    const char *reason = outer_reason ? outer_reason : find_reason(chain, uniformity, instruction);
    if (reason && waits_for_all(instruction, chain->range))
      report_in(function, chain_position(chain, instruction), DIAGNOSTIC_SPLIT_BARRIER,
                "only part of %s may reach this barrier: %s", chain->range == ACROSS_GRID ? "the grid" : "a block",
                reason);
    CallChain *callee = instruction_is_call(instruction) ? chain_extend(chain, instruction) : NULL;
    if (callee) visit(search, callee, uniformity_of_callee(&search->analysis, uniformity, instruction), reason);
  }
}

void barriers_report(const EntryPoint *entry) {
  Function *kernel = entry->function;
  for (SlopeRange range = ACROSS_BLOCK; range <= ACROSS_GRID && entry->needs & HYB_NEEDS_BARRIERS; range++) {
    Search search = {.analysis.is_seed = range == ACROSS_GRID ? differs_in_grid : differs_in_block};
    visit(&search, chain_start(kernel, range), uniformity_of(&search.analysis, kernel, NULL), NULL);
  }
}
