/* inner_loops.h: the ordinary loops of a tuned function. */
#ifndef HYBRIDIZER_INNER_LOOPS_H
#define HYBRIDIZER_INNER_LOOPS_H

#include "tuning/region.h"

/* Gives each innermost loop that still has checks a version without them. Returns whether anything changed. */
bool tune_inner_loops(Region *region, bool defers_checks);
/* Whether the loop ends after the same rounds whatever it loads, and whatever other threads do. */
bool loop_is_counted(Region *region, const Block *header);

/* loop_copy.c: copies the loop, and returns the copy's header. It has `entry` in place of the original's way in. */
Block *loop_copy(Block *header, Block *entry);

#endif
