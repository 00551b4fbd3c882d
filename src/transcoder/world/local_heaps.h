/* local_heaps.h: what the iterations of a shared loop allocate on a GPU. Their thread's first chunk lies in local
 * memory, where the accesses of a warp coalesce: see LocalHeap in hybridizer/memory.h. Two things follow from that.
 *
 * The runtime starts few threads for a kernel that allocates, since it cannot tell how much each needs. Where that
 * follows from what a flat loop captures, it starts all, and the kernel lets as many take part as the heap can serve:
 *
 *   Parallel.For(0, n, i => { var a = new int[w]; ... })    ->    SHARE_HEAP(4 * w, ...); Parallel.For(...)
 *
 * And a List there skips its first capacities, at each of which the lanes of a warp would diverge, unless the program
 * could tell.
 *
 * Needs:  garbage.h, after which a loop without a collection holds one of each allocation at most.
 * Limits: one dimension; no recursion; lengths are arithmetic on captured numbers and lengths.
 * Tests:  tests/conformance/libraries/ScratchArrays.cs, tests/transcoder/cases/Garbage.cs */
#ifndef HYBRIDIZER_LOCAL_HEAPS_H
#define HYBRIDIZER_LOCAL_HEAPS_H

#include "ir/program.h"

void local_heaps_plan(Program *program);

#endif
