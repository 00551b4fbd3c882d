#include "workarounds/workarounds.h"

#include "workarounds/atomic_lanes.h"
#include "workarounds/misread_indices.h"
#include "workarounds/mixed_signs.h"
#include "workarounds/wrapping_steps.h"

void workarounds_apply(Program *program) {
  if (!text_equal(program->universe->flavor, "CUDA")) return;
  atomic_lanes_separate(program);
  wrapping_steps_hide(program);
  misread_indices_hide(program);
  mixed_signs_separate(program);
}
