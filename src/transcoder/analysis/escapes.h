/* escapes.h: the kernel's own memory that outlives the iteration which made it, or the launch. */
#ifndef HYBRIDIZER_ESCAPES_H
#define HYBRIDIZER_ESCAPES_H

#include "analysis/memory.h"

typedef LIST(const Origin *) OriginList;

/* Each gives the heap allocations that are stored so, and all those that they may lead to. */
OriginList escapes_from_iterations(Arena *arena, const MemoryUse *use);
OriginList escapes_to_host(Arena *arena, const MemoryUse *use);
/* Those, and the exceptions that the host gets as objects, with all that they lead to. */
OriginList escapes_stored_or_thrown(Arena *arena, const MemoryUse *use);

#endif
