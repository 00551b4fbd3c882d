/* fences.h: an Interlocked call is a full fence, which on a GPU costs more than the operation. One whose result is
 * dropped can do without where no thread reads what another writes at the same time, since then none can see an order.
 * This goes by types and fields alone. tuning/fences.c relaxes more, where a guard can keep arrays apart.
 * Tests:  tests/conformance/loops/InterlockedFences.cs, tests/transcoder/cases/Fences.cs */
#ifndef HYBRIDIZER_WORLD_FENCES_H
#define HYBRIDIZER_WORLD_FENCES_H

#include "analysis/memory.h"

/* Kernels share functions, so this relaxes all at first, and each kernel then takes back those that it could tell. */
void fences_relax_all(Program *program);
void fences_restore(Arena *scratch, const EntryPoint *entry, const MemoryUse *use);

#endif
