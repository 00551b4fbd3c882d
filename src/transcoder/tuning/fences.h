/* fences.h: relaxes the Interlocked calls whose fence world/fences.c had to keep for all it knew of the arrays.
 * A fence shows only through a race: a read in one thread, and a write of the same memory in another. Either the call's
 * own write is in one, or the call stands between two accesses that are. The guard rules races out by keeping arrays
 * apart, so `Interlocked.Increment(ref bins[data[i]])` is relaxed unless the two are one array.
 *
 * A call whose result is used, a claim, is always in a race: that is how a lock is taken, or the last iteration finds
 * out that the others' stores are there. But if claims race only with each other, they hand over nothing but their
 * results. Each place puts its own claims in order, and a thread that waits for one result before it makes the next
 * claim keeps the order between places. So `kept[Interlocked.Increment(ref count[0]) - 1] = x` needs no fence. */
#ifndef HYBRIDIZER_TUNING_FENCES_H
#define HYBRIDIZER_TUNING_FENCES_H

#include "loops/accesses.h"

/* Only for a nest beside which nothing else of the launch runs. True if it relaxed any. Where it relaxes claims, the
 * accesses no longer count as ordered. */
bool fences_relax(Guard *guard, MemoryAccesses *accesses);

/* Interlocked, or our own AtomicAdd, AtomicMin and AtomicMax. */
bool access_is_atomic(const MemoryAccess *access);
/* As accesses_separate, but it also tells two fixed elements of one array apart. */
bool accesses_never_meet(Guard *guard, const MemoryAccess *first, const MemoryAccess *second, bool is_trial);
/* Whether a way through the function leads from one to the other. */
bool instruction_may_reach(const Instruction *first, const Instruction *second);

#endif
