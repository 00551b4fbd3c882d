/* unmanaged.h: unmanaged memory ends with the launch, and so does what a handle has pinned. Their addresses are mere
 * numbers, so this goes by types: a kernel that has such memory may not store a pointer, an nint or an nuint where the
 * host finds it, nor a long that it has just made of an address. A handle's target lives only while the handle can be
 * reached, so what a kernel makes and pins it must also free.
 *
 * Limits: it misses an address that reaches a long by way of memory, a store through a pointer that was itself made of
 * a number, and a handle that is dropped on one path and freed on another. */
#ifndef HYBRIDIZER_WORLD_UNMANAGED_H
#define HYBRIDIZER_WORLD_UNMANAGED_H

#include "analysis/memory.h"

void unmanaged_report(Arena *scratch, const EntryPoint *entry, const MemoryUse *use);

#endif
