/* inner_loops.h: the ordinary loops of a tuned function. */
#ifndef HYBRIDIZER_INNER_LOOPS_H
#define HYBRIDIZER_INNER_LOOPS_H

#include "loops/nest.h"

/* Gives each innermost loop that still has checks a version without them. Returns whether anything changed. */
bool tune_inner_loops(Nest *nest, bool defers_checks);
/* Whether the loop ends after the same iterations whatever it loads, and whatever other threads do. */
bool loop_is_counted(Nest *nest, const Block *header);

/* The block that leads into the loop, if that is an innermost loop that may be copied; else null. */
Block *loop_entry_if_copyable(const Loop *loop);

/* invariants.c: the block that leads into a loop then leads nowhere else. */
void add_preheaders(Nest *nest);
/* Returns whether a loop was copied for each way of a branch in it. */
bool move_invariants(Nest *nest);
/* unrolling.c */
bool unroll_for_local_arrays(Nest *nest);
/* overflows.c */
bool defer_overflow_checks(Nest *nest);
/* batching.c */
bool batch_inner_loops(Nest *nest);

#endif
