/* constants.h: the copies of static arrays in a module's constant memory. All launches share that memory, so a launch
 * uses a copy only if it equals its own array, and otherwise reads the array from global memory. None ever waits. */
#ifndef RUNTIME_CONSTANTS_H
#define RUNTIME_CONSTANTS_H

#include "request/request.h"

/* Sets the context's constants_placed. The launch must be one that waits, and then release them whatever happens. */
HybStatus constants_place(Launch *launch, Module *module);
void constants_release(const Launch *launch, Module *module);

#endif
