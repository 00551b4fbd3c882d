/* wrappers.h: the function that a kernel starts in, where that is not its method. One with a result stores it through
 * a last parameter. An inline kernel takes the bounds of its loop, and then its captures (captures.h).
 *
 *   double Price(Market m)          ->   void (Market m, ref double result) { result = Price(m); }
 *   runner.For(0, n, c.lambda)      ->   void (int from, int to, Closure c) { Parallel.For(from, to, c.lambda); }
 */
#ifndef HYBRIDIZER_WRAPPERS_H
#define HYBRIDIZER_WRAPPERS_H

#include "ir/program.h"

void wrappers_add(Program *program);

#endif
