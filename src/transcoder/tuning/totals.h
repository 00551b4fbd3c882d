/* totals.h: an atomic operation whose result is dropped, and whose order among its like does not matter, can wait until
 * the loop ends. Until then it goes to a register or a block's shared memory, and on the CPU to a worker's own copy.
 *
 *   AtomicAdd(ref sums[key[i]], x[i]);      own_sums[key[i]] += x[i];
 *                                           ... and at the end, for each bin: AtomicAdd(ref sums[bin], own_sums[bin])
 *
 * One address makes a total, and the elements of an array, or a field of each, make bins. Additions, And, Or, minima
 * and maxima of 4 or 8 bytes qualify, also in inner loops. views.h declares the functions that find and apply them.
 * Limits: no iteration may read that memory, or go on to change it in another way. An element that is chosen by the
 * loop's index stays as it is, so a floating-point sum that one iteration makes keeps its order. */
#ifndef HYBRIDIZER_TOTALS_H
#define HYBRIDIZER_TOTALS_H

#include "tuning/views.h"

/* An inner loop adds floating-point numbers to an element of the iteration's own, so C# fixes their order. */
bool totals_has_fixed_order(const Nest *nest, const MemoryAccess *access);
/* Whether a GPU should run the loop on few blocks, since each ends with atomic operations. */
bool totals_want_few_blocks(const Nest *nest, const Views *views, bool has_uneven_iterations);
/* All that the CPU does with atomic operations, tickets included. Returns whether it changed any. */
bool totals_privatise(Guard *guard);

#endif
