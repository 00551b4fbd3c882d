/* joins.h: in a block kernel every thread runs the method, and a parallel loop only shares out its indices. Where the
 * code before or after a loop depends on it, as in
 *
 *   Parallel.For(0, n, i => a[i] = threadIdx.x);  Parallel.For(0, n, i => b[i] = a[n - 1 - i]);
 *
 * the loop gets a barrier of the whole grid on that side. Two loops that access only element i, and start at one index,
 * need none, since the same thread has i in both. Memory that the method makes is each thread's own, and no barrier
 * could carry a loop's results through it, so that is refused.
 * Tests:  tests/conformance/loops/JoinsInBlockKernels.cs, tests/transcoder/cases/BlockLoops.cs */
#ifndef HYBRIDIZER_JOINS_H
#define HYBRIDIZER_JOINS_H

#include "analysis/memory.h"

void joins_add(Arena *scratch, EntryPoint *entry, const MemoryUse *use, InstructionList loops);

#endif
