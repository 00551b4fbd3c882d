/* fences.h: relaxes the Interlocked calls whose fence world/fences.c had to keep for all it knew of the arrays.
 * A fence shows only through a race: a read in one thread, and a write of the same memory in another. Either the call's
 * own write is in one, or the call stands between two accesses that are. The guard rules races out by keeping arrays
 * apart, so `Interlocked.Increment(ref bins[data[i]])` is relaxed unless the two are one array. */
#ifndef HYBRIDIZER_TUNING_FENCES_H
#define HYBRIDIZER_TUNING_FENCES_H

#include "loops/accesses.h"

/* Only for a nest beside which nothing else of the launch runs. True if it relaxed any. */
bool fences_relax(Guard *guard, const MemoryAccesses *accesses);

#endif
