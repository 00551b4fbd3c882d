/* wrapping_steps.h: keeps ptxas from miscounting a loop's rounds.
 * Where a constant step can carry a counter past a constant limit and around its type, it may end the loop after one
 * round (CUDA 13.0, sm_90). Such a step is hidden from it.
 * Needs:  the loops of all reached functions.
 * Tests:  tests/conformance/tuning/WrappingSteps.cs */
#ifndef HYBRIDIZER_EMIT_WRAPPING_STEPS_H
#define HYBRIDIZER_EMIT_WRAPPING_STEPS_H

#include "ir/program.h"

void wrapping_steps_hide(Program *program);

#endif
