/* locks.h: what the locks of each kernel mean for its launch, and which of them can go.
 *
 * A lock lets one thread in at a time, of perhaps 200,000. But where each critical section of a parallel loop only
 * folds terms into numbers (analysis/critical_sections.h), and none of them reads a number that one changes, no section
 * can tell in which order, or how interleaved, the others ran. Then the locks go, and tuning gathers the atomic
 * operations:
 *
 *   lock (gate) { sum += x; count++; }   ->   atomic_add(&sum, x); atomic_add(&count, 1);
 *
 * A section that stays, and starts `if (d < best)`, compares while it waits, and leaves without the lock once it has
 * lost.
 *
 * Limits: one other section in the loop keeps all its locks, also in the other kernels that reach them. Two arrays of
 * the host's in one section are taken to differ, and the launch throws if they do not. */
#ifndef HYBRIDIZER_WORLD_LOCKS_H
#define HYBRIDIZER_WORLD_LOCKS_H

#include "ir/program.h"

/* Needs the distributed loops and the effects, and keeps the latter up to date. */
void locks_plan(Program *program);

#endif
