/* tickets.h: a ticket is the result of an atomic addition to a counter that all iterations share. A counter serves only
 * one thread at a time, so a block, or a worker on the CPU, takes the tickets of a batch of iterations at once. To
 * learn how many, it gives the body a dry run, which stores nothing and ends at the ticket.
 *
 *   if (x[i] > 0)                                  for each i of the batch: if (x[i] > 0) wanted++;
 *     kept[Increment(ref count[0]) - 1] = x[i];    next = Add(ref count[0], wanted) - wanted;
 *                                                  for each i of the batch: if (x[i] > 0) kept[next++] = x[i];
 *
 * An iteration that has a ticket has begun, and must run to its end or its own fault. So a check that fails records
 * its fault and ends only that iteration.
 * Limits: the loop has one dimension, and no fence is needed. An iteration takes at most one ticket. The way to it is
 * short, has no loop, and reads nothing that the loop writes. Only checks can fault. On a GPU, the lanes of a warp take
 * any other ticket together. */
#ifndef HYBRIDIZER_TICKETS_H
#define HYBRIDIZER_TICKETS_H

#include "tuning/views.h"

/* Adds a view for each counter. Only for accesses that are not ordered. */
void tickets_find(Guard *guard, const MemoryAccesses *accesses, Views *views);
/* Comes before the other views are applied, and after all questions about the function. True if it changed any. */
bool tickets_apply(Guard *guard, const MemoryAccesses *accesses, const Views *views);

#endif
