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
 * lane to lane, so any recurrence keeps the order of the source; an integer sum is kept in each lane and added up at
 * the end. All lanes run the code outside those loops, and the first does its stores.
 * The lanes make their checks before any of them stores. If one fails, or the rows of this iteration overlap, the team
 * goes on with the loop as written, so a fault leaves what it would in .NET.
 * Limits: iterations of a shared loop meet nowhere in memory, and what they carry takes few instructions. */
#ifndef HYBRIDIZER_TEAMS_H
#define HYBRIDIZER_TEAMS_H

#include "loops/guard.h"
#include "loops/reductions.h"
#include "tuning/stages.h"

/* Returns why the nest has no teams, or null. Then the guard also asks for the sizes at which they pay. */
const char *form_teams(Guard *guard);

/* A loop that the lanes share. */
typedef struct {
  Batch batch;
  Guard guard; /* for each run of it */
  LIST(Reduction) reductions;
  bool has_checks, stores;
} SharedLoop;

/* team_code.c */
void team_write_loop(SharedLoop *shared, int lanes);
/* For the accesses that all lanes come to together. */
void team_write_access(Instruction *access, int lanes);

#endif
