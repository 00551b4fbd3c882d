#include "workarounds/repetition.h"

#include "ir/graph.h"

/* The threads of a distributed loop take its indices in steps that no compiler knows, each lane its own. */
static bool repeats_callee(const Repetition *repetition, const Function *caller, const Instruction *call) {
  if (call->flags & FLAG_DISTRIBUTED) return false;
  return call->op != OP_CALL || call->callee->is_recursive || repetition_includes(repetition, caller, call);
}

Repetition repetition_find(Program *program) {
  Repetition repetition = {0};
  for (bool changed = true; changed;) {
    changed = false;
    for (int i = program->reached.count - 1; i >= 0; i--) {
      Function *function = program->reached.items[i];
      FOR_EACH_IN_FUNCTION (call, function)
        if (instruction_is_call(call) && repeats_callee(&repetition, function, call))
          changed |= map_add_pair(program->arena, &repetition.functions, call->callee, NULL);
    }
  }
  return repetition;
}

bool repetition_includes(const Repetition *repetition, const Function *function, const Instruction *value) {
  if (!value->block && value->op != OP_PARAMETER) return false;
  return map_get_pair(&repetition->functions, function, NULL) || (value->block && block_may_repeat(value->block));
}
