/* strips.h: cuts a loop into strips of some trips, so that code can run between them. Both ways return the block for
 * that code, which ends in a jump. They leave the loop tree as it was, and it still serves for the other loops.
 *
 *   counted:   for (; i < n; i++) body   ->   for (;;) { end = min(n, i + 256); for (; i < end; i++) body;
 *                                                        if (end == n) break; between; }
 *   any loop:  while (c) body            ->   for (;;) { for (k = 0; k < 16; k++) { if (!c) goto out; body; } between;
 * }
 *
 * Needs: a loop with one way in. */
#ifndef HYBRIDIZER_STRIPS_H
#define HYBRIDIZER_STRIPS_H

#include "ir/builder.h"
#include "loops/tree.h"

bool strips_can_be_counted(const Loop *loop);
bool strips_can_be_unrolled(const Loop *loop);
/* Tuning has asked for all of it to be unrolled. */
bool strips_lose_unrolling(const Loop *loop);
Block *strips_count(const Loop *loop, int64_t trips);
Block *strips_add_counter(const Loop *loop, int64_t trips, bool unrolls);

/* How far a counter has to go, unsigned: 0 if the loop does not run. */
Instruction *strips_build_distance(Builder *builder, const TripCount *trips, Instruction *start, Instruction *limit);

/* Whether it can be computed ahead of the loop or, if that is null, from the function's arguments. */
bool value_can_be_hoisted(const Loop *loop, const Instruction *value);
Instruction *value_hoisted(Builder *builder, const Loop *loop, Instruction *value);

#endif
