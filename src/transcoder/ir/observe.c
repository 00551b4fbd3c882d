#include "ir/observe.h"

#include "ir/dump.h"
#include "ir/graph.h"
#include "ir/verify.h"
#include "support/checksum.h"

#include <stdio.h>

/* After an error, a pass may have left its work half done. */
static bool is_observed(const Program *program) {
  return (program->options.dumps || program->options.verifies) && !program->universe->diagnostics->error_count;
}

static uint64_t with_value(uint64_t checksum, const Instruction *value) {
  const uint64_t parts[] = {checksum,
                            (uintptr_t)value,
                            value->op,
                            (uint64_t)value->flags,
                            (uint64_t)value->integer,
                            (uintptr_t)value->type,
                            (uintptr_t)value->callee,
                            (uintptr_t)value->intrinsic};
  return checksum_of(parts, sizeof parts);
}

/* Whether the function differs from when this was last asked. */
static bool take_change(Function *function) {
  function_order_blocks(function);
  uint64_t before = function->observed_checksum, checksum = 0;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    instruction_resolve_operands(instruction);
    checksum = with_value(checksum, instruction);
    FOR_EACH (operand, instruction->operands) checksum = with_value(checksum, operand);
  }
  function->observed_checksum = checksum;
  return checksum != before;
}

void observe_function(Function *function, const char *step) {
  if (!is_observed(function->program)) return;
  bool has_changed = take_change(function);
  const KernelOptions *options = &function->program->options;
  if (options->dumps && has_changed) (void)fprintf(stderr, "; after %s\n%s\n", step, dump_function(function));
  if (options->verifies) verify_function(function, step);
}

void observe_program(Program *program, const char *step) {
  FOR_EACH (function, program->reached) observe_function(function, step);
}

void observe_unchanged(Program *program, const char *step) {
  if (!is_observed(program)) return;
  FOR_EACH (function, program->reached)
    if (take_change(function))
      diagnostics_fail(program->universe->diagnostics, DIAGNOSTIC_INTERNAL, NULL, "'%s' only reads, but changed '%s'",
                       step, function->name);
}
