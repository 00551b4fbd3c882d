#include "launch/heap.h"

#include <stdlib.h>

void hyb_heap_release(HybHeap *heap) {
  while (heap->blocks != NULL) {
    HybHeapBlock *block = heap->blocks;
    heap->blocks = block->next;
    free(block);
  }
  if (heap->loan != NULL) pool_return(heap->pool, heap->loan);
  *heap = (HybHeap){0};
}

int32_t hyb_may_be_constant(const void *address, int32_t is_on_gpu) {
  Device *device = NULL;
  return system_is_in_library(address) || (is_on_gpu && device_open(&device) == CUDA_SUCCESS && driver_knows(address));
}

/* A launch that is undone and starts again has left a heap already. */
static void hand_over(HybHeap *wanted, HybHeap heap) {
  hyb_heap_release(wanted);
  *wanted = heap;
}

void heap_finish_on_cpu(const Launch *launch, HybHeapBlock *blocks) {
  HybHeap heap = {.blocks = blocks};
  if (launch->request->heap != NULL)
    hand_over(launch->request->heap, heap);
  else if (blocks != NULL)
    hyb_heap_release(&heap);
}

void heap_finish_on_gpu(const Launch *launch, PoolBlock **loans) {
  if (launch->request->heap == NULL) return;
  while (*loans != NULL && (*loans)->address != launch->context.heap) loans = &(*loans)->next;
  PoolBlock *block = *loans;
  if (block == NULL) return;
  *loans = block->next;
  block->next = NULL;
  hand_over(launch->request->heap, (HybHeap){.start = block->address,
                                             .size = (int64_t)launch->context.heap_size,
                                             .pool = &launch->gpu->pool,
                                             .loan = block});
}
