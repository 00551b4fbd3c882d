#include "passes/pipeline.h"

#include "analysis/effects.h"
#include "analysis/usage.h"
#include "import/import.h"
#include "ir/draft.h"
#include "ir/dump.h"
#include "ir/graph.h"
#include "ir/verify.h"
#include "passes/passes.h"
#include "passes/splitting.h"
#include "types/members.h"

#include <stdio.h>

typedef struct {
  const char *name;
  bool (*run)(Function *function);
} Pass;

/* A pass runs only when all before it have nothing left to do, so dead code is gone before its callees are read. */
static const Pass passes[] = {
    {"trim dead ends", trim_dead_ends},
    {"promote slots", promote_slots},
    {"simplify graph", simplify_graph},
    {"fold instructions", fold_instructions},
    {"remove dead code", remove_dead_code},
    {"answer estimates", answer_estimates},
    {"inline calls", inline_calls},
    {"dissolve objects", dissolve_objects},
    {"specialise library loops", specialise_library_loops},
    {"remove closures", remove_closures},
    {"merge conditions", merge_conditions},
    {"place on stack", place_on_stack},
};

enum { MOST_PREPARATION_DEPTH = 4000, MOST_METHODS = 100000, MOST_IL_BYTES = 1 << 20 };

static void observe(Function *function, const char *step) {
  if (function->program->options.dumps) (void)fprintf(stderr, "; after %s\n%s\n", step, dump_function(function));
  if (function->program->options.verifies) verify_function(function, step);
}

/* Folding leaves gaps in the numbers, and tables that are indexed by them should stay small. */
static void renumber(Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    FOR_EACH (operand, instruction->operands) operand->id = -1;
  }
  function->id_limit = 0;
  FOR_EACH (parameter, function->parameters) parameter->id = function->id_limit++;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    FOR_EACH (operand, instruction->operands)
      if (operand->id < 0 && instruction_is_floating(operand)) operand->id = function->id_limit++;
    instruction->id = function->id_limit++;
  }
}

void pipeline_optimise(Function *function) {
  function->state = FUNCTION_PREPARING;
  function_order_blocks(function);
  for (int i = 0; i < COUNT_OF(passes);) {
    const Pass *pass = &passes[i++];
    if (!pass->run(function)) continue;
    function_order_blocks(function);
    observe(function, pass->name);
    i = 0;
  }
  verify_function(function, "all passes");
  renumber(function);
  function_find_users(function);
  FOR_EACH (parameter, function->parameters) parameter->usage = usage_of(parameter);
  function->effects = effects_of_body(function);
  function->state = FUNCTION_READY;
}

static void check_limits(const Function *function) {
  const Program *program = function->program;
  const Method *method = function->method;
  Diagnostics *diagnostics = program->universe->diagnostics;
  if (program->preparation_depth > MOST_PREPARATION_DEPTH)
    diagnostics_fail(diagnostics, DIAGNOSTIC_LIMIT, NULL, "'%s' is more than %d calls deep", function->name,
                     MOST_PREPARATION_DEPTH);
  if (program->prepared_count > MOST_METHODS)
    diagnostics_fail(diagnostics, DIAGNOSTIC_LIMIT, NULL, "kernels reach more than %d methods", MOST_METHODS);
  if (method_address(method) && il_code_size(&method->owner->assembly->image, method_address(method)) > MOST_IL_BYTES)
    diagnostics_fail(diagnostics, DIAGNOSTIC_LIMIT, NULL, "'%s' has more than %d bytes of IL", function->name,
                     MOST_IL_BYTES);
}

void pipeline_prepare(Function *function) {
  Program *program = function->program;
  if (function->kind != FUNCTION_METHOD || function->state != FUNCTION_DECLARED) return;
  program->preparation_depth++;
  program->prepared_count++;
  function->state = FUNCTION_PREPARING;
  Diagnostics *diagnostics = program->universe->diagnostics;
  const Position *outer = diagnostics->working_on;
  if (!function->is_library) diagnostics->working_on = function->position = import_method_position(function->method);
  check_limits(function);
  draft_begin(function);
  import_function(function);
  observe(function, "import");
  pipeline_optimise(function);
  draft_end(function);
  split_long_function(function);
  diagnostics->working_on = outer;
  program->preparation_depth--;
}
