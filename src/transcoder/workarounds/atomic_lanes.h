/* atomic_lanes.h: keeps ptxas from merging atomic operations that differ.
 * It turns the atomics of a warp into one where it takes the address, or the value too, to be the same in all lanes,
 * and takes what follows from a loop's counter to be so. But lanes that have diverged can meet in different rounds of
 * the loop, and then one lane's address gets the sum of all (CUDA 13.0, sm_90). Such operands are wrapped here.
 * Needs:  the loops of all reached functions.
 * Tests:  tests/conformance/semantics/AtomicsAfterDivergence.cs, tests/transcoder/cases/AtomicLanes.cs */
#ifndef HYBRIDIZER_ATOMIC_LANES_H
#define HYBRIDIZER_ATOMIC_LANES_H

#include "ir/program.h"

void atomic_lanes_separate(Program *program);

#endif
