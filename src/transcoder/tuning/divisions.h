/* divisions.h: a GPU has no instruction that divides integers, and takes some twenty in its place. So a divisor that
 * stays the same gets its reciprocal once, in the guard, and each division is then a product and a correction.
 *
 *   x = i % n;  y = i / n;      ->     y = high half of i * reciprocal, plus 1 if i - y * n >= n;  x = i - y * n;
 *
 * Limits: in a parallel loop; 32 bits, and neither number may be negative. */
#ifndef HYBRIDIZER_DIVISIONS_H
#define HYBRIDIZER_DIVISIONS_H

#include "loops/guard.h"

/* Comes last, since the analyses know more of a division. Returns whether it replaced any. */
bool divisions_use_reciprocals(Guard *guard);

#endif
