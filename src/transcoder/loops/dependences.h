/* dependences.h: whether two accesses can meet at one place in memory. What only a launch can tell, such as whether
 * two arrays overlap, becomes a condition of the guard. */
#ifndef HYBRIDIZER_DEPENDENCES_H
#define HYBRIDIZER_DEPENDENCES_H

#include "loops/accesses.h"

/* Whether they never meet, in any two iterations of the nest. A `trial` leaves the guard as it is. */
bool accesses_separate(Guard *guard, const MemoryAccess *first, const MemoryAccess *second, bool is_trial);

/* An access, and the counter of a loop around it; or null for none. */
typedef struct {
  const MemoryAccess *access;
  const Instruction *counter;
} LoopAccess;

/* The rest are about one run of `scope`. A null scope is the whole function, so one iteration of the parallel loop;
 * its outermost axis is all of them.
 * They change the guard only if they return true. */

/* Whether they never meet. */
bool subscripts_differ(Guard *guard, const MemoryAccess *first, const MemoryAccess *second, const Loop *scope);
/* Whether they meet only where their counters are equal. Then no loop of those counters carries a dependence. */
bool subscripts_tie_counters(Guard *guard, LoopAccess first, LoopAccess second, const Loop *scope);

/* The same for two that move alike in this loop, from places that only a run of it can tell, such as two rows. The
 * guard, which is the loop's, asks those to be one or apart. */
bool accesses_keep_step(Guard *guard, const MemoryAccess *first, const MemoryAccess *second, const Loop *loop);

#endif
