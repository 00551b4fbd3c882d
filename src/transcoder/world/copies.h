/* copies.h: what the runtime has to copy for a launch, in each direction. */
#ifndef HYBRIDIZER_COPIES_H
#define HYBRIDIZER_COPIES_H

#include "analysis/memory.h"

/* Sets the entry point's `access`, `statics`, `writes` and `array_accesses`,
 * and adds to the program's `written_fields`. */
void copies_plan(Arena *scratch, EntryPoint *entry, const MemoryUse *use);

#endif
