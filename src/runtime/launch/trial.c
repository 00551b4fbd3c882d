#include "launch/trial.h"

#include "support/report.h"

#include <hybridizer/constructors.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum { SAVE, RESTORE } Way;

/* A GPU downloads nothing after a fault, so it changes only resident buffers. The CPU works in place. */
static int64_t bytes_at_risk(const Launch *launch, const HybBuffer *buffer) {
  if (buffer->resident != NULL) return (buffer->flags & HYB_BUFFER_WRITTEN) != 0 ? buffer->resident->size : 0;
  return launch->gpu == NULL && (buffer->flags & HYB_BUFFER_DOWNLOAD) != 0 ? buffer->size : 0;
}

static CUresult copy(const Launch *launch, uint8_t *saved, Way way) {
  const HybLaunch *request = launch->request;
  for (int32_t i = 0; i < request->buffer_count; i++) {
    const HybBuffer *buffer = &request->buffers[i];
    size_t size = (size_t)bytes_at_risk(launch, buffer);
    if (size == 0) continue;
    void *memory = buffer->resident != NULL ? buffer->address : buffer->host;
    void *to = way == SAVE ? saved : memory;
    const void *from = way == SAVE ? memory : saved;
    if (launch->gpu != NULL)
      TRY(driver.cuMemcpyAsync(driver_address(to), driver_address(from), size, request->stream));
    else if (way == SAVE || memcmp(to, from, size) != 0) /* what has not changed may be in a read-only page */
      memcpy(to, from, size);
    saved += size;
  }
  return launch->gpu != NULL ? driver.cuStreamSynchronize(request->stream) : CUDA_SUCCESS;
}

/* Nothing is known of the memory behind an address that the caller gave in place of an array or object. */
static bool writes_unlisted_memory(const Launch *launch, const HybParameter *parameter) {
  const HybLaunch *request = launch->request;
  int32_t kind = request->satellite->manifest->types[parameter->type].kind;
  if ((parameter->access & HYB_ACCESS_WRITTEN) == 0 || (kind != HYB_TYPE_ARRAY && kind != HYB_TYPE_CLASS)) return false;
  for (int64_t i = 0; i < request->relocation_count; i++)
    if (request->relocations[i].place == HYB_IN_ARGUMENTS && request->relocations[i].place_offset == parameter->offset)
      return false;
  void *address = NULL;
  memcpy((void *)&address, (const uint8_t *)request->arguments + parameter->offset, sizeof address);
  return address != NULL;
}

bool trial_needs_block_variant(const Launch *launch) {
  const HybEntryPoint *entry = launch->entry;
  if (launch->result->fault.kind != HYB_FAULT_NEEDS_BLOCKS || entry->block_variant == 0) return false;
  for (int32_t i = 0; i < entry->parameter_count; i++)
    if (writes_unlisted_memory(launch, &entry->parameters[i])) return false;
  return true;
}

static HybStatus run_with_copy(Launch *launch, HybStatus (*run)(Launch *), uint8_t *saved) {
  TRY(driver_check(copy(launch, saved, SAVE), "save the data of", launch->entry->name));
  TRY(run(launch));
  const HybFault *fault = &launch->result->fault;
  bool is_pending = fault->kind == HYB_FAULT_STATIC_CONSTRUCTOR && fault->values[1] == HYB_CONSTRUCTOR_IS_PENDING;
  if (!is_pending && !trial_needs_block_variant(launch)) return HYB_OK;
  report_step("undoing %s, which needs %s", launch->entry->name, is_pending ? "a static constructor" : "every thread");
  return driver_check(copy(launch, saved, RESTORE), "restore the data of", launch->entry->name);
}

HybStatus trial_run(Launch *launch, HybStatus (*run)(Launch *)) {
  const HybLaunch *request = launch->request;
  Device *gpu = NULL;
  if (request->satellite->is_cuda) TRY(device_require(&gpu));
  TRY(launch_place_residents(launch, gpu));
  int64_t size = 0;
  for (int32_t i = 0; i < request->buffer_count; i++) size += bytes_at_risk(launch, &request->buffers[i]);
  if (size == 0) return run(launch);

  /* With no room on the GPU, the host's memory does as well. */
  PoolBlock *block = NULL;
  if (gpu != NULL && pool_take(&gpu->pool, size, &block) == CUDA_SUCCESS) {
    HybStatus status = run_with_copy(launch, run, block->address);
    pool_return(&gpu->pool, block);
    return status;
  }
  uint8_t *saved = malloc((size_t)size);
  if (saved == NULL)
    return FAIL(HYB_ERROR_MEMORY, "out of host memory: %s needs a copy of %" PRId64 " bytes", launch->entry->name,
                size);
  HybStatus status = run_with_copy(launch, run, saved);
  free(saved);
  return status;
}
