/* captures.h: the variables that an inline kernel only reads become its parameters, so that it is planned, tuned and
 * launched as a method with those parameters is. The closure itself is passed only if something still needs it.
 *
 *   kernel(c) { c.outer.a[0] = c.n; c.count++; }   ->   kernel(c, a, n) { a[0] = n; c.count++; }
 *
 * The closure is followed into direct calls, and into the closures of inner scopes, which get a copy of it. Other code
 * reads the same values from the object, but it might also assign them, as through a delegate that shares the closure.
 * Only the closed world tells; translation then starts again. */
#ifndef HYBRIDIZER_CAPTURES_H
#define HYBRIDIZER_CAPTURES_H

#include "ir/program.h"

/* Replaces the entry point's function, and lists its `paths`. */
void captures_open(EntryPoint *entry);
void captures_check(Program *program);

#endif
