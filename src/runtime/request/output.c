#include "request/output.h"

#include "support/report.h"
#include "support/scratch.h"
#include "support/settings.h"

#define LEAST_BYTES (8 * MIB)
#define MOST_GPU_BYTES (512 * MIB)
/* Only the pages that a kernel touches cost memory. */
#define CPU_BYTES GIB

static _Thread_local bool holds_large_log;

uint8_t *output_host_memory(int64_t size) {
  if (holds_large_log) scratch_free(SCRATCH_OUTPUT);
  holds_large_log = false;
  return scratch_take(SCRATCH_OUTPUT, size);
}

/* A size that the user has not set gives way if memory is short. */
static bool shrink(int64_t *size) {
  if (settings()->output_bytes != 0 || *size / 2 < LEAST_BYTES) return false;
  *size /= 2;
  return true;
}

HybStatus output_take_on_cpu(Launch *launch) {
  int64_t size = settings()->output_bytes != 0 ? settings()->output_bytes : CPU_BYTES;
  uint8_t *output = output_host_memory(size);
  while (output == NULL && shrink(&size)) output = output_host_memory(size);
  if (output == NULL) return FAIL(HYB_ERROR_MEMORY, "out of host memory for the output of %s", launch->entry->name);
  launch->result->output = launch->context.output = output;
  launch->context.output_size = (uint64_t)size;
  return HYB_OK;
}

HybStatus output_take_on_gpu(Launch *launch, Device *device, PoolBlock **blocks) {
  int64_t size = LEAST_BYTES;
  while (size < MOST_GPU_BYTES && 2 * size <= device->properties.total_global_memory / 32) size *= 2;
  if (settings()->output_bytes != 0) size = settings()->output_bytes;
  CUresult result = pool_take(&device->pool, size, blocks);
  while (result == CUDA_ERROR_OUT_OF_MEMORY && shrink(&size)) result = pool_take(&device->pool, size, blocks);
  TRY(pool_check(result, size, launch->entry->name));
  launch->context.output = (*blocks)->address;
  launch->context.output_size = (uint64_t)size;
  return HYB_OK;
}

void output_measure(const Launch *launch, const HybLaunchState *state) {
  bool overflowed = state->output_used > launch->context.output_size;
  launch->result->output_overflowed = overflowed;
  launch->result->output_size = (int64_t)(overflowed ? state->output_end : state->output_used);
  holds_large_log |= launch->result->output_size > LEAST_BYTES;
}
