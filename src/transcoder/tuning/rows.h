/* rows.h: finds the accesses with which each lane of a gang walks along a row of its own.
 *
 *   Parallel.For(0, rows, r => {           for each gang of r:
 *     for (c = 0; c < n; c++)                for (c = 0; c < n; c++)
 *       sum += a[r, c] * x[c];                 if (c % 16 == 0) window = transpose(a[r.., c..c + 16]);
 *     y[r] = sum;                              sum += window[c % 16] * x[c];
 *   });
 *
 * They get FLAG_ALONG_ROW, which lets the vectoriser load ahead and store late: see hybridizer/simd/rows.h. No gather
 * is left, and each lane still takes its terms in the order of the source.
 * Limits: the elements are numbers of 4 or 8 bytes. Each iteration of an innermost loop makes the access, that loop has
 * the same bounds in all lanes, and nothing in it may fault. Only a load and a later store of one iteration may meet.
 */
#ifndef HYBRIDIZER_ROWS_H
#define HYBRIDIZER_ROWS_H

#include "loops/guard.h"

/* Returns whether there are any. */
bool rows_mark(Guard *guard);

#endif
