#include "libraries/handles.h"

#include "support/report.h"

#include <stdlib.h>

enum { MOST_IDLE_HANDLES = 32 }; /* for each GPU */

static Lock lock = LOCK_INITIALIZER;
static KeptHandle *idle[MOST_DEVICES]; /* the most recently used first */

/* The GPU is current. */
static void destroy_idle_after(const Device *gpu, int spared) {
  system_lock(&lock);
  KeptHandle **link = &idle[gpu->ordinal];
  for (int i = 0; i < spared && *link != NULL; i++) link = &(*link)->next;
  KeptHandle *surplus = *link;
  *link = NULL;
  system_unlock(&lock);
  /* Their streams may be gone. */
  if (surplus != NULL) driver.cuCtxSynchronize();
  while (surplus != NULL) {
    KeptHandle *kept = surplus;
    surplus = kept->next;
    kept->library->destroy(kept->handle);
    pool_return(&kept->gpu->pool, kept->work);
    free(kept);
  }
}

static KeptHandle *take_idle(const Library *library, const HybLibraryCall *call, const Device *gpu, CUstream stream) {
  system_lock(&lock);
  KeptHandle **link = &idle[gpu->ordinal];
  while (*link != NULL && !((*link)->stream == stream && library->shares_handle(call, &(*link)->made_for)))
    link = &(*link)->next;
  KeptHandle *kept = *link;
  if (kept != NULL) *link = kept->next;
  system_unlock(&lock);
  return kept;
}

HybStatus handle_take(const HybLibraryCall *call, Device *gpu, CUstream stream, KeptHandle **taken) {
  const Library *library = call->operation == HYB_LIBRARY_PRODUCT ? &cublas_library : &cufft_library;
  *taken = NULL;
  if (!library->serves(call, gpu)) return HYB_OK;
  *taken = take_idle(library, call, gpu, stream);
  if (*taken != NULL) return HYB_OK;

  KeptHandle *kept = malloc(sizeof *kept);
  if (kept == NULL) return FAIL(HYB_ERROR_MEMORY, "out of host memory for a call of %s", library->name);
  *kept = (KeptHandle){.library = library, .gpu = gpu, .stream = stream, .made_for = *call};
  unsigned status = library->create(call, stream, &kept->handle);
  if (status == library->out_of_memory) {
    destroy_idle_after(gpu, 0);
    pool_collect(&gpu->pool);
    pool_trim(&gpu->pool);
    status = library->create(call, stream, &kept->handle);
  }
  report_step("made a handle of %s, with status %u", library->name, status);
  if (status == 0) *taken = kept;
  else free(kept);
  return HYB_OK;
}

void handle_return(KeptHandle *kept) {
  const Device *gpu = kept->gpu;
  system_lock(&lock);
  kept->next = idle[gpu->ordinal];
  idle[gpu->ordinal] = kept;
  system_unlock(&lock);
  destroy_idle_after(gpu, MOST_IDLE_HANDLES);
}

void hyb_library_trim(void) {
  Device *gpu = device_opened(device_chosen());
  if (gpu != NULL && device_open(&gpu) == CUDA_SUCCESS) destroy_idle_after(gpu, 0);
}
