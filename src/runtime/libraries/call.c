/* call.c: a call of cuBLAS or cuFFT on resident buffers. */
#include "libraries/handles.h"
#include "profile/spans.h"
#include "profile/usage.h"
#include "request/resident.h"
#include "support/report.h"
#include "support/settings.h"

enum { FIRST, SECOND, RESULT, MATRIX_COUNT };

/* A larger work area goes back to the pool, so its call waits. That call is long anyway. */
#define MOST_KEPT_WORK_BYTES (16 * MIB)

static HybStatus take_handle(const HybLibraryCall *call, void *stream, KeptHandle **kept) {
  Device *gpu = NULL;
  TRY(device_require(&gpu));
  return handle_take(call, gpu, stream, kept);
}

HybStatus hyb_library_prepare(const HybLibraryCall *call, void *stream, int32_t *is_served) {
  KeptHandle *kept = NULL;
  TRY(take_handle(call, stream, &kept));
  *is_served = kept != NULL;
  if (kept != NULL) handle_return(kept);
  return HYB_OK;
}

static void *address_of(const HybMatrix *matrix, const HybBuffer *buffer) {
  return matrix->resident == NULL ? NULL : (uint8_t *)buffer->address + matrix->offset;
}

static HybStatus queue_and_wait(const HybLibraryCall *call, KeptHandle *kept, const HybBuffer *buffers) {
  const Library *library = kept->library;
  Pool *pool = &kept->gpu->pool;
  int64_t work_size = (int64_t)kept->handle.work_size;
  if (work_size > 0 && kept->work == NULL)
    TRY(pool_check(pool_take(pool, work_size, &kept->work), work_size, library->name));
  LibraryAddresses addresses = {address_of(&call->first, &buffers[FIRST]), address_of(&call->second, &buffers[SECOND]),
                                address_of(&call->result, &buffers[RESULT]), work_size > 0 ? kept->work->address : NULL};
  double start = usage_is_measured() ? system_milliseconds() : 0;
  unsigned status = library->queue(call, kept->handle, addresses);
  /* A call that failed may have written some of it. */
  resident_after_launch(&buffers[RESULT], kept->gpu);
  bool returns_work = work_size > MOST_KEPT_WORK_BYTES;
  bool waits = kept->stream == NULL || returns_work || settings()->is_timed;
  CUresult result = waits ? driver.cuStreamSynchronize(kept->stream) : CUDA_SUCCESS;
  if (waits && start != 0) usage_add_kernel(system_milliseconds() - start);
  if (returns_work) {
    pool_return(pool, kept->work);
    kept->work = NULL;
  }
  if (status == 0) return driver_check(result, "run", library->name);
  return FAIL(status == library->out_of_memory ? HYB_ERROR_MEMORY : HYB_ERROR_DEVICE,
              "%s failed with status %u; HYBRIDIZER_CUDA_LIBRARIES=0 does without it", library->name, status);
}

static HybStatus run_entered(const HybLibraryCall *call, KeptHandle *kept, HybBuffer *buffers) {
  for (int i = 0; i < MATRIX_COUNT; i++)
    if (buffers[i].resident != NULL) TRY(resident_before_launch(&buffers[i], kept->gpu));
  Span span;
  if (settings()->is_observed) span_begin(&span, "%s", kept->library->name);
  HybStatus status = queue_and_wait(call, kept, buffers);
  if (settings()->is_observed) span_end(&span, 0);
  if (settings()->verbose)
    report_step("%s gave %d by %d results", kept->library->name, call->result.rows, call->result.columns);
  return status;
}

HybStatus hyb_library_run(const HybLibraryCall *call, void *stream, int32_t *is_served) {
  KeptHandle *kept = NULL;
  TRY(take_handle(call, stream, &kept));
  if (is_served != NULL) *is_served = kept != NULL;
  if (kept == NULL)
    return is_served != NULL ? HYB_OK : FAIL(HYB_ERROR_DEVICE, "cuBLAS or cuFFT can no longer make a handle for a call");
  HybBuffer buffers[MATRIX_COUNT] = {[FIRST] = {.resident = call->first.resident},
                                     [SECOND] = {.resident = call->second.resident},
                                     [RESULT] = {.resident = call->result.resident, .flags = HYB_BUFFER_WRITTEN}};
  HybStatus status = residents_enter(buffers, MATRIX_COUNT, kept->gpu->ordinal);
  if (status == HYB_OK) {
    status = run_entered(call, kept, buffers);
    residents_leave(buffers, MATRIX_COUNT, stream == NULL);
  }
  handle_return(kept);
  return status;
}
