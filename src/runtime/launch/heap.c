#include "launch/heap.h"

#include "launch/trial.h"

#include <stdlib.h>

void hyb_heap_release(HybHeap *heap) {
  while (heap->blocks != NULL) {
    HybHeapBlock *block = heap->blocks;
    heap->blocks = block->next;
    free(block);
  }
  if (heap->loan != NULL) pool_end_loan(heap->pool, heap->loan);
  *heap = (HybHeap){0};
}

int32_t hyb_may_be_constant(const void *address, int32_t is_on_gpu) {
  Device *device = NULL;
  return system_is_in_library(address) || (is_on_gpu && device_open(&device) == CUDA_SUCCESS && driver_knows(address));
}

static bool is_handed_over(const Launch *launch) {
  return launch->request->heap != NULL && !trial_is_undone(launch);
}

void heap_finish_on_cpu(const Launch *launch, HybHeapBlock *blocks) {
  HybHeap heap = {.blocks = blocks};
  if (is_handed_over(launch))
    *launch->request->heap = heap;
  else if (blocks != NULL)
    hyb_heap_release(&heap);
}

void heap_finish_on_gpu(const Launch *launch, PoolBlock **loans) {
  if (!is_handed_over(launch)) return;
  while (*loans != NULL && (*loans)->address != launch->context.heap) loans = &(*loans)->next;
  PoolBlock *block = *loans;
  if (block == NULL) return;
  *loans = block->next;
  block->next = NULL;
  pool_begin_loan(&launch->gpu->pool);
  *launch->request->heap = (HybHeap){
      .start = block->address, .size = (int64_t)launch->context.heap_size, .pool = &launch->gpu->pool, .loan = block};
}
