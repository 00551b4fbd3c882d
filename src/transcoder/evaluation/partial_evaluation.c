/* partial_evaluation.c: removes objects that pass through calls but never leave a function, such as the iterators,
 * closures and boxes of a query. It runs the function at build time with such objects *virtual*: their fields are
 * variables, their classes are known, and each call that gets or gives one is inlined. What depends on the data is
 * written out as *residual* code, which replaces the function's own.
 *
 *   Range(0, n).Where(p).Sum()   ->   for (k = 0; k != n; k++) if (p(k)) sum = checked(sum + k);
 *
 * This is online partial evaluation with polyvariant specialisation of program points (Jones, Gomard and Sestoft).
 * Each round assumes that all objects are virtual but for those that an earlier round saw escape. A round that learns
 * nothing new stands, if it has saved an allocation. If it is too long, the next one keeps its costliest call.
 *
 * Limits: the user's functions only, and none with a parallel loop; no recursive callee; arrays stay, though they may
 * then fit on the stack. */
#include "evaluation/evaluation.h"

#include "ir/draft.h"
#include "ir/graph.h"
#include "passes/clone.h"
#include "passes/passes.h"
#include "passes/pipeline.h"
#include "types/hierarchy.h"

/* Code that allocates all the same gains less, and so may grow less. */
enum {
  MOST_SOURCE_SIZE = 2000,
  MOST_ROUNDS = 16,
  MOST_STEPS_IN_ALL = 120000,
  MOST_GROWTH = 2000,
  MOST_ALLOCATING_GROWTH = 500
};

typedef enum { ROUND_STANDS, ROUND_IS_OUTDATED, ROUND_IS_UNFIT, ROUND_IS_USELESS } Verdict;

static bool may_give_object(const Instruction *instruction) {
  if (instruction->op == OP_NEW_OBJECT) return !type_is_exception(instruction->type);
  if (instruction->op != OP_CALL) return instruction->op == OP_BOX_ARRAY;
  const Function *callee = instruction->callee;
  return callee->state != FUNCTION_READY || callee->effects & EFFECT_HEAP || type_holds_objects(callee->result);
}

static bool is_worth_trying(const Function *function) {
  if (function->is_library || function->program->options.is_debuggable || function->effects & EFFECT_LOOP) return false;
  if (function->part == PART_HANDLER) return false;
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (may_give_object(instruction)) return function_size(function) <= MOST_SOURCE_SIZE;
  return false;
}

static void write_residual(Evaluator *evaluator) {
  const Function *source = evaluator->source;
  Frame *frame = evaluator_frame(evaluator, NULL, NULL, source);
  Path path = {.evaluator = evaluator,
               .builder = builder_at_end(block_new(evaluator->now.residual)),
               .frame = frame,
               .next = source->blocks.items[0]->first};
  evaluator->now.thread_token =
      build_intrinsic(&path.builder, INTRINSIC_THREAD_TOKEN, path.builder.universe->int32, OPERANDS(NULL));
  FOR_EACH (parameter, source->parameters)
    path_define(&path, parameter, value_of_residual(&path, clone_parameter(evaluator->now.residual, parameter)));
  path_merge(&path);
  merges_run(evaluator);
}

static bool keep_useless_calls(Evaluator *evaluator) {
  FOR_EACH (site, evaluator->calls)
    if (site->round == evaluator->round && site->useful_round != site->round) evaluator_keep(evaluator, site);
  return evaluator->now.is_outdated;
}

static bool keep_costliest_call(Evaluator *evaluator) {
  Site *costliest = NULL;
  FOR_EACH (site, evaluator->calls)
    if (site->round == evaluator->round && site->cost > (costliest ? costliest->cost : 0)) costliest = site;
  if (costliest) evaluator_keep(evaluator, costliest);
  return costliest != NULL;
}

/* Needs ordered blocks. */
static bool has_duplicates(const Evaluator *evaluator) {
  Map seen = {0};
  FOR_EACH (unique, evaluator->now.uniques) {
    const Block *block = unique.residual->block;
    if (block && block->index >= 0 && !map_add_pair(evaluator->now.arena, &seen, unique.site, NULL)) return true;
  }
  return false;
}

static bool allocates(const Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction_effects(instruction) & EFFECT_HEAP && instruction->block->last->op != OP_THROW) return true;
  return false;
}

static Verdict judge(Evaluator *evaluator) {
  Function *residual = evaluator->now.residual;
  if (evaluator->now.is_outdated) return ROUND_IS_OUTDATED;
  if (evaluator->now.steps > EVALUATOR_MOST_STEPS) return ROUND_IS_UNFIT;
  bool is_useful = evaluator->now.saves_allocation;
  FOR_EACH (site, evaluator->calls) is_useful |= site->useful_round == evaluator->round;
  if (!is_useful && !function_has(residual, OP_NEW_ARRAY)) return ROUND_IS_USELESS;
  if (keep_useless_calls(evaluator)) return ROUND_IS_OUTDATED;
  function_order_blocks(residual);
  if (has_duplicates(evaluator)) return ROUND_IS_UNFIT;
  function_clean_up(residual);
  /* .NET's own code may do with addresses what would be refused in the user's. */
  if (check_layouts(residual)) return ROUND_IS_UNFIT;
  if (!place_on_stack(residual) && !evaluator->now.saves_allocation) return ROUND_IS_USELESS;
  int growth = function_size(residual) - function_size(evaluator->source);
  bool still_allocates = evaluator->now.may_allocate || allocates(residual);
  return growth > (still_allocates ? MOST_ALLOCATING_GROWTH : MOST_GROWTH) ? ROUND_IS_UNFIT : ROUND_STANDS;
}

static void replace_body(Function *function, const Evaluator *evaluator) {
  FOR_EACH (callee, evaluator->now.inlined) {
    LIST_PUSH(function->arena, function->called_methods, callee);
    function->drops_index |= callee->drops_index;
    function->imposed_needs |= callee->imposed_needs;
  }
  draft_begin(function);
  function->blocks = (BlockList){0};
  clone_body(evaluator->now.residual, function, function->parameters.items);
  reshape_iterator_loops(function);
  pipeline_optimise(function);
  draft_end(function);
}

static Verdict run_round(Evaluator *evaluator) {
  Function *function = evaluator->source;
  Arena *arena = arena_open_scratch(function->arena);
  Function residual = {.program = function->program,
                       .arena = function->arena,
                       .body_arena = arena,
                       .name = function->name,
                       .result = function->result};
  evaluator->round++;
  evaluator->now = (Round){.arena = arena, .residual = &residual};
  write_residual(evaluator);
  Verdict verdict = judge(evaluator);
  if (verdict == ROUND_STANDS) replace_body(function, evaluator);
  arena_close_scratch(arena);
  return verdict;
}

void evaluate_partially(Function *function) {
  if (!is_worth_trying(function)) return;
  Evaluator evaluator = {.lasting = arena_open_scratch(function->arena), .source = function};
  for (int steps = 0; evaluator.round < MOST_ROUNDS && steps < MOST_STEPS_IN_ALL; steps += evaluator.now.steps) {
    Verdict verdict = run_round(&evaluator);
    if (verdict != ROUND_IS_OUTDATED && (verdict != ROUND_IS_UNFIT || !keep_costliest_call(&evaluator))) break;
  }
  arena_close_scratch(evaluator.lasting);
}
