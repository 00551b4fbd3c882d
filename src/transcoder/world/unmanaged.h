/* unmanaged.h: unmanaged memory ends with the launch, and so does what a handle has pinned. Their addresses are mere
 * numbers, so this goes by types: a kernel that has such memory may not write a pointer, an nint or an nuint where the
 * host finds it. */
#ifndef HYBRIDIZER_WORLD_UNMANAGED_H
#define HYBRIDIZER_WORLD_UNMANAGED_H

#include "analysis/memory.h"

void unmanaged_report(Arena *scratch, const EntryPoint *entry, const MemoryUse *use);

#endif
