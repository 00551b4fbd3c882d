/* wrapping_steps.h: keeps nvcc from miscounting a loop's rounds.
 * Where it knows a counter's step it may take the counter never to wrap around, even in unsigned arithmetic, so that
 * `for (uint k = m; k <= m; k--)` ends after one round (CUDA 13.0, up to sm_90). The step of a counter that is compared
 * and may wrap is therefore hidden from it.
 * Needs:  the loops of all reached functions.
 * Tests:  tests/conformance/tuning/WrappingSteps.cs, tests/transcoder/cases/HiddenSteps.cs */
#ifndef HYBRIDIZER_WRAPPING_STEPS_H
#define HYBRIDIZER_WRAPPING_STEPS_H

#include "ir/program.h"

void wrapping_steps_hide(Program *program);

#endif
