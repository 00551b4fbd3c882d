/* conflicts.h: which iterations of an inner loop may run side by side. Where the subscripts cannot show that two never
 * meet in memory, a batch ends ahead of the first iteration that would meet an earlier one.
 *
 *   for (e = starts[v]; e < starts[v + 1]; e++)      the lanes compare their `to[e]`, and go as far as these differ
 *     if (level[to[e]] < 0) level[to[e]] = next;
 *
 *   for (j = 0; j < n; j++)                          the iteration with j == k has a batch to itself
 *     d[i, j] = Min(d[i, j], d[i, k] + d[k, j]);
 *
 * A claim is an Interlocked call whose result is used. One claim may be a ticket, such as Increment(ref count[0]). The
 * lanes take theirs at once, and get them in the order of their iterations.
 * Limits: subscripts that may meet are of one array. They are equal, or one is invariant. They follow from the counter
 * and from loads of what nothing writes. Claims need no fences, and are in no inner loop, so none is a lock. */
#ifndef HYBRIDIZER_CONFLICTS_H
#define HYBRIDIZER_CONFLICTS_H

#include "loops/guard.h"
#include "tuning/stages.h"

/* Of two accesses in one iteration. */
typedef struct {
  const Instruction *first, *second;
} Order;

/* A subscript that meets an invariant one at most in some iterations. */
typedef struct {
  Instruction *moving, *fixed;
  int64_t step; /* of the first in each iteration, if that is constant and positive; else 0 */
} Crossing;

/* A store of a carried value to an invariant place. Batches leave it out, and one store follows them all. */
typedef struct {
  Instruction *store, *phi;
} Mirror;

typedef struct {
  LIST(Order) orders;
  LIST(Mirror) mirrors;
  InstructionList keys; /* subscripts that have to differ within a batch */
  LIST(Crossing) crossings;
  InstructionList early_loads; /* of what later iterations store; they must stay in BATCH_FETCH */
  Instruction *ticket;
  bool has_claims;
} Conflicts;

/* Returns why no iterations can run side by side, or null. The guard is the loop's. What the subscripts take moves to
 * BATCH_FETCH. */
const char *conflicts_find(Guard *guard, Batch *batch, Conflicts *conflicts);

#endif
