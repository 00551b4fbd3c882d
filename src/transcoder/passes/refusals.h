/* refusals.h: ends each path of the user's code at the first thing that has no translation. What follows it cannot run,
 * and the work that only leads to it is not needed, so a kernel pays for neither.
 *
 *   if (verbose) { text = Format(x); File.Write(text); count++; }   ->   if (verbose) unsupported;
 *
 * Limits: a call that may throw an exception of the user's stays ahead of it, as does a loop. */
#ifndef HYBRIDIZER_REFUSALS_H
#define HYBRIDIZER_REFUSALS_H

#include "ir/program.h"

/* Takes a ready function. Leaves each OP_UNSUPPORTED right before an OP_UNREACHABLE. */
void cut_at_refusals(Function *function);

#endif
