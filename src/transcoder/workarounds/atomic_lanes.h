/* atomic_lanes.h: keeps ptxas from merging atomic operations that differ.
 * It turns the atomics of a warp into one where it takes the address, or the value too, to be the same in all lanes,
 * and takes what follows from a loop's counter to be so. But lanes that have diverged can meet in different iterations
 * of the loop, and then one lane's address gets the sum of all (tests/nvcc/merged_atomics.cu). An operand is wrapped
 * here unless it is proved to be the same in every iteration of every loop that the operation may be inlined into.
 * Tests:  tests/conformance/semantics/AtomicsAfterDivergence.cs, tests/transcoder/cases/AtomicLanes.cs */
#ifndef HYBRIDIZER_ATOMIC_LANES_H
#define HYBRIDIZER_ATOMIC_LANES_H

#include "workarounds/repetition.h"

void atomic_lanes_separate(Program *program, const Repetition *repetition);

#endif
