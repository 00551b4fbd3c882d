#include "workarounds/workarounds.h"

#include "ir/graph.h"
#include "ir/observe.h"
#include "workarounds/atomic_lanes.h"
#include "workarounds/comparisons.h"
#include "workarounds/misread_indices.h"
#include "workarounds/short_casts.h"

void workarounds_apply(Program *program) {
  if (!program->target.has_nvcc_faults) return;
  FOR_EACH (function, program->reached) {
    function_find_loops(function);
    function_find_users(function);
  }
  Repetition repetition = repetition_find(program);
  atomic_lanes_separate(program, &repetition);
  observe_program(program, "work around nvcc: atomics");
  FOR_EACH (function, program->reached) comparisons_hide(&repetition, function);
  observe_program(program, "work around nvcc: comparisons");
  misread_indices_hide(program);
  observe_program(program, "work around nvcc: indices");
  FOR_EACH (function, program->reached) short_casts_hide(function);
}
