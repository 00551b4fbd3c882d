/* teams.h: gives each iteration of a parallel loop a team of lanes, which share its inner loops.
 *
 *   Parallel.For(0, rows, r => {             for each r, in each lane of 8:
 *     for (c = 0; c < n; c++)                  for (first = 0; first < n; first += 8)
 *       sum += a[r, c] * x[c];                   term = a[r, first + lane] * x[first + lane];
 *     y[r] = sum;                                for (turn = 0; turn < 8; turn++)
 *   });                                            sum = from_lane(turn, sum + term);
 *                                              if (lane == 0) y[r] = sum;
 *
 * The loads of a row are then coalesced, and few rows still fill the GPU. A value that the loop carries is relayed from
 * lane to lane, so any recurrence keeps the order of the source; an integer sum or an extreme is kept in each lane, and
 * they are merged at the end. All lanes run the code outside those loops, and the first does its stores.
 * The lanes make their checks before any of them stores. If one fails, or the rows of this iteration overlap, the team
 * goes on with the loop as written, so a fault leaves what it would in .NET.
 * A check of a ticket comes after later lanes have made their claims. So that version runs only in a launch that the
 * runtime can undo, and repeat without it, if it faults.
 * Limits: those of conflicts.h, and what the iterations carry takes few instructions. */
#ifndef HYBRIDIZER_TEAMS_H
#define HYBRIDIZER_TEAMS_H

#include "loops/guard.h"

/* Returns why the nest has no teams, or null. Then the guard also asks for the sizes at which they pay. */
const char *form_teams(Guard *guard, bool needs_irregular_loop);

#endif
