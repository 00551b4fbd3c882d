/* tiles.h: tiles a product in shared memory and registers.
 *
 *   for each (column, row):
 *     sum = start(column, row);
 *     for (k = first; k < limit; k++) sum = step(sum, left(row, k), right(column, k));
 *     finish(sum, column, row);
 *
 * The four parts are cut out of the body as functions, for hybridizer/cuda/tiles.h or cpu/tiles.h. A block loads each
 * left and right value once for 64 columns or rows, and a thread keeps 4 by 4 sums. Each sum still takes its k in
 * order, and the step may be any arithmetic: a distance or a minimum as well as a product. With FAST_MATH, a plain
 * product of Half goes to hybridizer/cuda/tensor_tiles.h. Limits: the body has one loop, whose bounds are invariant and
 * whose step has no branch. Nothing may fault. */
#ifndef HYBRIDIZER_TILES_H
#define HYBRIDIZER_TILES_H

#include "loops/guard.h"

/* Returns why the nest is not tiled, or null. Then the guard also asks for the sizes at which that pays. */
const char *tile_nest(Guard *guard);

#endif
