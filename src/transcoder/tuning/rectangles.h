/* rectangles.h: lets a nest take a jagged array as the matrix that it mostly is. The guard looks at the rows: they must
 * have one length, and no row that is written may be reached in a second way. Lengths and checks then go by that
 * width, and the loop analysis takes a[i][j] as element i * width + j of `a`.
 *
 *   sum += a[i][k] * b[k][j];          if (n <= row_width(a) && n <= row_width(b) && rows_are_apart(c, a) && ...)
 *
 * Limits: the look takes a step for each row, so the nest must be three loops deep. The rows hold numbers, and the
 * nest has no atomic operation and stores no reference. */
#ifndef HYBRIDIZER_RECTANGLES_H
#define HYBRIDIZER_RECTANGLES_H

#include "loops/guard.h"

/* Returns whether there were any. Their checks are then left to hoist, and after that comes rectangles_keep_apart. */
bool rectangles_assume(Guard *guard);
/* False if the guard cannot tell what the analysis now relies on. Then the version is of no use. */
bool rectangles_keep_apart(Guard *guard);

#endif
