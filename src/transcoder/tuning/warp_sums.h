/* warp_sums.h: in a loop that cannot be tuned, the lanes of a warp still combine atomic additions that are likely to
 * go to one place. That is how local states on the heap are merged:
 *
 *   for (j = 0; j < n; j++) AtomicAdd(ref sums[j], own[j]);      one lane adds the sum of all 32
 *
 * Nothing moves, so this needs no guard. Lanes that turn out to have different places add for themselves.
 * Limits: the result is dropped, and the place is a field, or an element that only inner loops' counters choose. */
#ifndef HYBRIDIZER_WARP_SUMS_H
#define HYBRIDIZER_WARP_SUMS_H

#include "loops/nest.h"

/* Changes the body and its callees as they are. The nest needs no function. */
void warp_sums_form(Nest *nest, Function *body);

#endif
