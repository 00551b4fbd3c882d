#include "launch/trial.h"

#include "request/host_pointers.h"
#include "request/resident.h"
#include "support/report.h"

#include <hybridizer/constructors.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum { SAVE, RESTORE } Way;

/* A trial works on copies of the other buffers. */
static int64_t bytes_at_risk(const HybBuffer *buffer) {
  return buffer->resident != NULL && (buffer->flags & HYB_BUFFER_WRITTEN) != 0 ? buffer->resident->size : 0;
}

static CUresult copy(const Launch *launch, uint8_t *saved, Way way) {
  const HybLaunch *request = launch->request;
  for (int32_t i = 0; i < request->buffer_count; i++) {
    const HybBuffer *buffer = &request->buffers[i];
    size_t size = (size_t)bytes_at_risk(buffer);
    if (size == 0) continue;
    void *to = way == SAVE ? saved : buffer->address;
    const void *from = way == SAVE ? buffer->address : saved;
    if (launch->gpu != NULL)
      TRY(driver.cuMemcpyAsync(driver_address(to), driver_address(from), size, request->stream));
    else
      memcpy(to, from, size);
    saved += size;
  }
  return launch->gpu != NULL ? driver.cuStreamSynchronize(request->stream) : CUDA_SUCCESS;
}

/* Nothing is known of the memory behind an address that the caller gave in place of an array, a span or an object. */
static bool writes_unlisted_memory(const Launch *launch, const HybParameter *parameter) {
  const HybLaunch *request = launch->request;
  const HybManifest *manifest = request->satellite->manifest;
  const HybType *type = &manifest->types[parameter->type];
  bool is_span = type->kind == HYB_TYPE_STRUCT && type->field_count > 0 && type->fields[0].offset == 0 &&
                 manifest->types[type->fields[0].type].kind == HYB_TYPE_REFERENCE;
  bool has_address = is_span || type->kind == HYB_TYPE_ARRAY || type->kind == HYB_TYPE_CLASS;
  if ((parameter->access & HYB_ACCESS_WRITTEN) == 0 || !has_address) return false;
  for (int64_t i = 0; i < request->relocation_count; i++)
    if (request->relocations[i].place == HYB_IN_ARGUMENTS && request->relocations[i].place_offset == parameter->offset)
      return false;
  void *address = NULL;
  memcpy((void *)&address, (const uint8_t *)request->arguments + parameter->offset, sizeof address);
  return address != NULL;
}

static bool has_unlisted_arguments(const Launch *launch) {
  for (int32_t i = 0; i < launch->entry->parameter_count; i++)
    if (writes_unlisted_memory(launch, &launch->entry->parameters[i])) return true;
  return false;
}

bool trial_needs_block_variant(const Launch *launch) {
  return launch->result->fault.kind == HYB_FAULT_NEEDS_BLOCKS && launch->entry->block_variant != 0 &&
         !has_unlisted_arguments(launch);
}

static bool met_pending_class(const Launch *launch) {
  const HybFault *fault = &launch->result->fault;
  return fault->kind == HYB_FAULT_STATIC_CONSTRUCTOR && fault->values[1] == HYB_CONSTRUCTOR_IS_PENDING;
}

bool trial_speculated_wrongly(const Launch *launch) {
  return launch->context.may_speculate != 0 && launch->result->fault.kind != HYB_FAULT_NONE;
}

bool trial_is_undone(const Launch *launch) {
  return launch_is_trial(launch) &&
         (met_pending_class(launch) || trial_needs_block_variant(launch) || trial_speculated_wrongly(launch));
}

bool trial_lists_all_writes(const Launch *launch) {
  return (launch->entry->traits & (HYB_TRAIT_USES_ADDRESSES | HYB_TRAIT_CALLS_NATIVE)) == 0 &&
         !host_pointers_are_followed(launch->entry) && !has_unlisted_arguments(launch);
}

bool trial_is_free(const Launch *launch) {
  for (int32_t i = 0; i < launch->request->buffer_count; i++)
    if (bytes_at_risk(&launch->request->buffers[i]) > 0) return false;
  return trial_lists_all_writes(launch);
}

/* A CPU kernel works on the side that the host stores in. */
static void for_each_shared_with_host(const Launch *launch, void (*action)(HybResident *)) {
  for (int32_t i = 0; launch->gpu == NULL && i < launch->request->buffer_count; i++)
    if (bytes_at_risk(&launch->request->buffers[i]) > 0) action(launch->request->buffers[i].resident);
}

static HybStatus run_with_copy(Launch *launch, HybStatus (*run)(Launch *), uint8_t *saved) {
  TRY(driver_check(copy(launch, saved, SAVE), "save the data of", launch->entry->name));
  TRY(run(launch));
  if (!trial_is_undone(launch)) return HYB_OK;
  return driver_check(copy(launch, saved, RESTORE), "restore the data of", launch->entry->name);
}

static HybStatus run_saved(Launch *launch, HybStatus (*run)(Launch *)) {
  const HybLaunch *request = launch->request;
  Device *gpu = NULL;
  if (request->satellite->is_cuda) TRY(device_require(&gpu));
  TRY(launch_place_residents(launch, gpu));
  int64_t size = 0;
  for (int32_t i = 0; i < request->buffer_count; i++) size += bytes_at_risk(&request->buffers[i]);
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
  for_each_shared_with_host(launch, resident_hold_stores);
  HybStatus status = run_with_copy(launch, run, saved);
  for_each_shared_with_host(launch, resident_admit_stores);
  free(saved);
  return status;
}

HybStatus trial_run(Launch *launch, HybStatus (*run)(Launch *)) {
  TRY(run_saved(launch, run));
  if (trial_is_undone(launch))
    report_step("undoing %s, which needs %s", launch->entry->name,
                met_pending_class(launch)           ? "a static constructor"
                : trial_needs_block_variant(launch) ? "every thread"
                                                    : "its loops in order, to find its fault");
  return HYB_OK;
}
