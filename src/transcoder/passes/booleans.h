/* booleans.h: a C# bool is imported as a byte, since memory may hold any and .NET's ==, & and copies keep it. This pass
 * over the whole program turns the variables, parameters and results that can only be 0 or 1 into truth values, which
 * are C++'s bool and the vectoriser's masks.
 *
 *   byte Less(a, b) { return byte(a < b); }  if (Less(x, y) != 0)   ->   bool Less(a, b);  if (Less(x, y))
 *
 * Limits: what comes from memory or from the host stays a byte, and so does all that it flows into.
 * Needs:  the closed world, with the reached functions listed.
 * Leaves: conversions at the borders, for the folder to remove. */
#ifndef HYBRIDIZER_BOOLEANS_H
#define HYBRIDIZER_BOOLEANS_H

#include "ir/program.h"

void booleans_narrow(Program *program);

#endif
