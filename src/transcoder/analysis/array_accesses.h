/* array_accesses.h: lists where a kernel may read, may write and must write each array or span among its arguments,
 * as hybridizer/formulas.h describes. A parameter is left out if its address goes anywhere that is not followed, such
 * as into memory, a phi or a native function.
 * Needs:  the kernel's mode, and the loops of all functions.
 * Tests:  tests/directions/ */
#ifndef HYBRIDIZER_ARRAY_ACCESSES_H
#define HYBRIDIZER_ARRAY_ACCESSES_H

#include "analysis/memory.h"

/* Sets the entry point's `formulas` and `array_accesses`, and HYB_ACCESS_LISTED in its `access`. */
void array_accesses_list(Arena *scratch, EntryPoint *entry, const MemoryUse *use);

#endif
