/* fusion.h: runs neighbouring parallel loops as one, so that what the first leaves for the second need not come from
 * memory again, and no join lies between them.
 *
 *   Parallel.For(0, n, i => v[i] += a[i] * dt);        Parallel.For(0, n, i => {
 *   Parallel.For(0, n, i => x[i] += v[i] * dt);          v[i] += a[i] * dt;
 *                                                        x[i] += v[i] * dt;
 *                                                      });
 *
 * That is sound where nothing may fault, and two accesses that meet, one of them a write, are of one iteration. The
 * loops as written stay for when the guard fails.
 * Limits: they share an array, and have no inner loops. Between them is only arithmetic and tests for null.
 * Tests:  tests/conformance/tuning/FusedLoops.cs */
#ifndef HYBRIDIZER_FUSION_H
#define HYBRIDIZER_FUSION_H

#include "tuning/choice.h"

/* The parallel loop and those of its neighbours that might be fused with it; or just that loop. */
InstructionList fusion_find_run(Instruction *first);
/* A loop that runs them all, and is in no block. It moves the arithmetic between them ahead of the first. */
Instruction *fusion_join(InstructionList loops);
/* Takes the tuned version of that, and has its guard ask for the rest. */
bool fusion_is_sound(Version *fused, InstructionList loops);

#endif
