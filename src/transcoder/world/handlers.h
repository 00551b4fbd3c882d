/* handlers.h: finds what methods must do for the handlers above them, and which of their own clauses matter.
 * A `finally` costs nothing at first: it is imported as if no exception came to it. It matters if it may do something
 * that shows once its method is left: a store that is not to a variable of the method or to the enumerator of a
 * `foreach`, output, or a fault of the user's. One of .NET's catches matters if it swallows the exception,
 * or if code that it calls back may throw.
 * Limits: a virtual call stands for the overrides of all classes that the program's kernels use. */
#ifndef HYBRIDIZER_WORLD_HANDLERS_H
#define HYBRIDIZER_WORLD_HANDLERS_H

#include "ir/program.h"

/* Adds to the program's HandlerNeeds, which then tell whether translation has to start again. */
void handlers_find_needs(Program *program);

#endif
