/* unavoidable.h: reports as errors what has no translation and lies on every path through a kernel.
 *
 * A path that ends in an exception is no way round, and a loop counts as running, but for those of .NET's own code.
 * Limits: it takes every branch for possible, and a recursive call for one that returns. */
#ifndef HYBRIDIZER_UNAVOIDABLE_H
#define HYBRIDIZER_UNAVOIDABLE_H

#include "ir/program.h"

/* Returns the set of the kernels' functions that got an error, keyed by the pair (function, null). */
Map unavoidable_report(Program *program, Arena *scratch);

#endif
