/* slices.h: what lets the runtime size a flat kernel's grid, and run it in parts while its arrays travel. */
#ifndef HYBRIDIZER_SLICES_H
#define HYBRIDIZER_SLICES_H

#include "loops/nest.h"

/* Fills in the bounds of the entry point's HybLoop, if they follow from the launch. */
void slices_find_bounds(EntryPoint *entry, Instruction *loop);
/* For a loop with a mapping. In place of its bounds, the runtime learns about how many threads it can use.
 * `most_iterations` is as in a Nest. */
void slices_ask_for_own_shape(EntryPoint *entry, const Instruction *loop, int most_iterations);
/* Marks the parameters that are sliced or filled. The nest is the flattened loop, with its checks still in it. */
void slices_mark_parameters(EntryPoint *entry, Nest *nest);

#endif
