/* canonical.h: brings a nest into the form that the passes on its loops look for. These steps ask more of the guard
 * and make the code no faster by themselves, so they work on a copy that may be dropped. */
#ifndef HYBRIDIZER_CANONICAL_H
#define HYBRIDIZER_CANONICAL_H

#include "loops/dependences.h"

/* Rewrites the counter or the induction variables of one loop; returns false if none is left to do.
 *
 *   for (x = 0, o = start; x <= last; x += 3, o++)      for (t = 0; t < (last + 3) / 3; t++)
 *     to[o] = from[x];                                    to[start + t] = from[3 * t];
 */
bool canonicalise_one_loop(Guard *guard);
/* Takes loads out of the loops in which they always give the same, such as that of a row of a jagged array. */
bool hoist_unwritten_loads(Guard *guard);
/* Gives FLAG_UNWRITTEN to the loads in loops that the guard can keep apart from all writes. */
void mark_unwritten_loads(Guard *guard);

#endif
