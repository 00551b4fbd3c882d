/* heavy_rows.h: where the bounds of a shared loop come from data, a few rows may be far longer than the rest, and their
 * teams would be the last to finish. So a team leaves such a row to its block, which runs a second copy of the body.
 *
 *   for each v, in each team:                              then, for each v that was put off, in the whole block:
 *     if (starts[v + 1] - starts[v] is heavy) put off v;     256 lanes share the loop over its edges
 *     else the team shares the loop over its edges
 *
 * Limits: the parallel loop has one axis. The shared loop is in no other, and nothing is stored ahead of it. */
#ifndef HYBRIDIZER_HEAVY_ROWS_H
#define HYBRIDIZER_HEAVY_ROWS_H

#include "tuning/shared_loops.h"

typedef struct {
  Guard *guard;
  int lanes;
  Block *by_block;       /* where the block's copy starts, once there is one */
  Instruction *is_heavy; /* in the team's copy, just ahead of the loop */
} HeavyRows;

/* Comes before the teams are written. If it returns true, the loops have to be planned again. `rows` is the array that
 * the runs of the loop share among them, or null. */
bool heavy_rows_copy_body(HeavyRows *heavy, const SharedLoop *shared, Instruction *rows);
/* Comes after that. */
void heavy_rows_put_off(const HeavyRows *heavy);

#endif
