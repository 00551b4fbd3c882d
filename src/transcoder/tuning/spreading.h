/* spreading.h: where a parallel loop has few iterations, each of which is one long loop, all threads of the GPU share
 * those. Unlike a collapsed nest's, the bounds and arrays of each may be its own.
 *
 *   Parallel.For(0, channels, c => {          for each (lane, c) of [0, threads / channels) x [0, channels):
 *     for (i = 0; i < to[c].Length; i++)        if (to[c].Length <= from[c].Length && ...)
 *       to[c][i] = f(from[c], i);                 for (i = lane; i < to[c].Length; i += lanes) to[c][i] = f(from[c],
 * i);
 *   });                                         else if (lane == 0) the loop as written
 *
 * The lanes say nothing to each other. Each makes the loop's guard for itself, and so they agree.
 * Limits: the loop has no check left behind its guard, carries no value, and its iterations never meet. The code around
 * it only computes, and loads what nothing writes. */
#ifndef HYBRIDIZER_SPREADING_H
#define HYBRIDIZER_SPREADING_H

#include "loops/guard.h"

/* Returns whether it could. Then the guard also asks for the sizes at which that pays. */
bool spread_nest(Guard *guard);

#endif
