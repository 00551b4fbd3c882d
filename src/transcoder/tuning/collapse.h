/* collapse.h: makes inner loops axes of the parallel loop, and lets the strides choose which axis neighbouring threads
 * share.
 *
 *   Parallel.For(0, n, i => {                  for each (j, i) of [0, m) x [0, n):
 *     for (j = 0; j < m; j++)                    c[i, j] *= beta;
 *       c[i, j] *= beta;                         for (k = 0; k < p; k++)
 *     for (k = 0; k < p; k++)                      c[i, j] += a[i, k] * b[k, j];
 *       for (j = 0; j < m; j++)
 *         c[i, j] += a[i, k] * b[k, j];
 *   });
 *
 * An axis stands for all the loops over one range. The thread of a j runs the whole body, with just that iteration of
 * each of them, so this also interchanges and fuses loops. That is sound where two accesses that meet, one of them a
 * write, have the same j: each element then sees its operations in the order of the source. Bounds that depend on
 * outer indices become a test, and a write outside those loops is made by the first j alone.
 * Limits: the loops carry no value, and nothing may fault.
 * All threads repeat the code around the loops, so that has to be light. */
#ifndef HYBRIDIZER_COLLAPSE_H
#define HYBRIDIZER_COLLAPSE_H

#include "loops/guard.h"

/* Returns whether it changed the nest. Then its call has the new axes and a mapping. */
bool collapse_nest(Guard *guard);

#endif
