/* locality.h: whether a collapsed nest suits a CPU better than the loops as they were written. A core runs the
 * innermost loop or axis by itself, so what counts is how many accesses miss their neighbours along that one.
 *
 *   Parallel.For(0, m, j => {            for each i: for each j:
 *     for (i = 0; i < n; i++)       ->     b[i, j] = 2 * a[i, j];
 *       b[i, j] = 2 * a[i, j];
 *   });
 *
 * A gang also gains where none did, since its lanes then lie along the rows and not across them.
 * Limits: a nest that gains axes must have no check left. A fault stops the other cores, which would leave iterations
 * of the source half done. */
#ifndef HYBRIDIZER_LOCALITY_H
#define HYBRIDIZER_LOCALITY_H

#include "loops/guard.h"

typedef struct {
  int axis_count;
  double scattered; /* accesses, in the whole nest at usual sizes */
} Locality;

Locality locality_of(Nest *nest);
/* If so, the guard also asks for rows that are long enough. */
bool locality_improves(Guard *collapsed, Locality before);

#endif
