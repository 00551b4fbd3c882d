/* host_uses.h: the fields of the host's objects that one kernel reads and assigns. By them the managed library tells
 * which launches must take turns, and which could change the references of a kept graph. */
#ifndef HYBRIDIZER_HOST_USES_H
#define HYBRIDIZER_HOST_USES_H

#include "analysis/memory.h"

/* As in HybEntryPoint.uses. It lasts as long as the kernel. */
const char *host_uses_list(Arena *scratch, const Function *kernel, const MemoryUse *use);

#endif
