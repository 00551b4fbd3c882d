/* warp_tiles.h: in an all-pairs loop every thread reads the same elements in the same order. The lanes of a warp then
 * load one each into a tile in shared memory, and all take them from there.
 *
 *   for (j = 0; j < n; j++)                 for (first = 0; first + 32 <= n; first += 32) {
 *     sum += f(own, bodies[j]);               tile[lane] = bodies[first + lane];
 *                                             for (j = 0; j < 32; j++) sum += f(own, tile[j]);
 *                                           }
 *
 * A tile for each warp needs no barrier, so the code around the loop may branch. Where some lanes are elsewhere, the
 * loop runs as written, as it does for the iterations that are left.
 * Limits: an innermost loop without checks, whose bounds and loads are the same in all threads. */
#ifndef HYBRIDIZER_WARP_TILES_H
#define HYBRIDIZER_WARP_TILES_H

#include "loops/guard.h"

/* Returns whether it changed any loop. */
bool warp_tiles_form(Guard *guard);

#endif
