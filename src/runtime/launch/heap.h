/* heap.h: the end of a launch's heap, which is freed, or handed to the caller who asked for it: see HybHeap. */
#ifndef RUNTIME_HEAP_H
#define RUNTIME_HEAP_H

#include "request/request.h"

void heap_finish_on_cpu(const Launch *launch, HybHeapBlock *blocks);
/* If the caller wants the heap, takes its block out of those that the launch has on loan. */
void heap_finish_on_gpu(const Launch *launch, PoolBlock **loans);

#endif
