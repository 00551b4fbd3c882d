#include "passes/pipeline.h"

#include "analysis/effects.h"
#include "analysis/usage.h"
#include "import/import.h"
#include "ir/draft.h"
#include "ir/exceptions.h"
#include "ir/graph.h"
#include "ir/observe.h"
#include "ir/verify.h"
#include "types/members.h"

enum { MOST_PREPARATION_DEPTH = 4000, MOST_METHODS = 100000, MOST_IL_BYTES = 1 << 20 };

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

/* Runs the first pass that changes something; false if none does. */
static bool simplify_once(Function *function) {
  for (int i = 0; i < function->program->passes.count; i++) {
    const Pass *pass = &function->program->passes.items[i];
    if (pass->stage != STAGE_SIMPLIFY || !pass->simplify(function)) continue;
    function_order_blocks(function);
    observe_function(function, pass->name);
    return true;
  }
  return false;
}

void pipeline_optimise(Function *function) {
  function->state = FUNCTION_PREPARING;
  function_order_blocks(function);
  while (simplify_once(function)) continue;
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

static void run_function_stage(Function *function, Stage stage) {
  for (int i = 0; i < function->program->passes.count; i++) {
    const Pass *pass = &function->program->passes.items[i];
    if (pass->stage != stage) continue;
    pass->on_function(function);
    observe_function(function, pass->name);
  }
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
  run_function_stage(function, STAGE_IMPORT);
  pipeline_optimise(function);
  draft_end(function);
  run_function_stage(function, STAGE_FINISH);
  diagnostics->working_on = outer;
  program->preparation_depth--;
}

static bool run_program_stage(Program *program, Stage stage) {
  for (int i = 0; i < program->passes.count; i++) {
    const Pass *pass = &program->passes.items[i];
    if (pass->stage != stage) continue;
    if (pass->on_program)
      pass->on_program(program);
    else
      FOR_EACH (function, program->reached) pass->on_function(function);
    if (program->handler_needs->is_outdated) return false;
    (pass->only_reads ? observe_unchanged : observe_program)(program, pass->name);
  }
  return !program->universe->diagnostics->error_count;
}

bool pipeline_run(Program *program) {
  return run_program_stage(program, STAGE_WORLD) && run_program_stage(program, STAGE_LOOPS) &&
         run_program_stage(program, STAGE_TARGET);
}
