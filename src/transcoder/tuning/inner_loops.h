/* inner_loops.h: the ordinary loops of a tuned function. */
#ifndef HYBRIDIZER_INNER_LOOPS_H
#define HYBRIDIZER_INNER_LOOPS_H

#include "tuning/region.h"

/* Gives each innermost loop that still has checks a version without them. Returns whether anything changed. */
bool tune_inner_loops(Region *region, bool defers_checks);
/* Whether the loop ends after the same rounds whatever it loads, and whatever other threads do. */
bool loop_is_counted(Region *region, const Block *header);

/* The block that leads into the region's loop, if that is an innermost loop that may be copied; else null. */
Block *loop_way_in(const Region *region);

/* invariants.c: returns whether a loop was copied for each way of a branch in it. */
bool move_invariants(Region *region);
/* batching.c */
bool batch_inner_loops(Region *region);

/* loop_copy.c: copies the loop, and returns the copy's header. It has `entry` in place of the original's way in. */
Block *loop_copy(Block *header, Block *entry);

#endif
