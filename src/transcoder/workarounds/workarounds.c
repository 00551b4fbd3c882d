#include "workarounds/workarounds.h"

#include "ir/graph.h"
#include "workarounds/atomic_lanes.h"
#include "workarounds/comparisons.h"
#include "workarounds/misread_indices.h"
#include "workarounds/short_casts.h"

void workarounds_apply(Program *program) {
  if (!text_equal(program->universe->flavor, "CUDA")) return;
  FOR_EACH (function, program->reached) {
    function_find_loops(function);
    function_find_users(function);
  }
  Repetition repetition = repetition_find(program);
  atomic_lanes_separate(program, &repetition);
  FOR_EACH (function, program->reached) comparisons_hide(&repetition, function);
  misread_indices_hide(program);
  FOR_EACH (function, program->reached) short_casts_hide(function);
}
