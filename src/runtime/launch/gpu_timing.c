#include "launch/gpu_timing.h"

#include "profile/profile.h"
#include "request/buffer_names.h"
#include "support/report.h"
#include "support/settings.h"

CUresult gpu_observe_copy(const GpuLaunch *gpu, HybBufferFlags direction, int64_t bytes) {
  bool uploads = direction == HYB_BUFFER_UPLOAD;
  char names[BUFFER_NAME_BYTES];
  buffer_names(gpu->launch, direction, names);
  Span span;
  span_begin(&span, "%s %s%s", uploads ? "upload" : "download", gpu->launch->entry->name, names);
  CUresult result = uploads ? transfer_upload(&gpu->transfer) : transfer_download(&gpu->transfer);
  if (result == CUDA_SUCCESS && settings()->is_timed) result = driver.cuStreamSynchronize(gpu->transfer.stream);
  profile_copy(&span, direction, bytes);
  return result;
}

static CUresult count_kernel(const GpuLaunch *gpu, const HybContext *context, double milliseconds) {
  const HybDeviceProperties *device = &gpu->transfer.device->properties;
  int32_t threads = context->block[0] * context->block[1] * context->block[2];
  double blocks = (double)context->grid[0] * context->grid[1] * context->grid[2];
  int most_blocks = 0;
  TRY(driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(&most_blocks, gpu->kernel->function, threads,
                                                         (size_t)context->shared_bytes));
  double each = blocks / device->multiprocessor_count;
  bool is_narrow = each < 1 && (gpu->launch->request->flags & HYB_LAUNCH_DEFAULT_SHAPE) == 0;
  if (each > most_blocks) each = most_blocks;
  profile_kernel(milliseconds, each * threads / device->max_threads_per_multiprocessor, is_narrow);
  return CUDA_SUCCESS;
}

static CUresult start_between(const GpuLaunch *gpu, CUevent start, CUevent stop) {
  Launch *launch = gpu->launch;
  float milliseconds = 0;
  TRY(driver.cuEventRecord(start, gpu->transfer.stream));
  TRY(gpu_start(gpu, &launch->context, gpu->transfer.stream));
  TRY(driver.cuEventRecord(stop, gpu->transfer.stream));
  TRY(driver.cuEventSynchronize(stop));
  TRY(driver.cuEventElapsedTime(&milliseconds, start, stop));
  span_add_kernel(launch->entry->name, milliseconds);
  return count_kernel(gpu, &launch->context, milliseconds);
}

CUresult gpu_start_timed(const GpuLaunch *gpu) {
  CUevent start = NULL;
  CUevent stop = NULL;
  CUresult result = WITH_ROOM(driver.cuEventCreate(&start, 0));
  if (result == CUDA_SUCCESS) result = WITH_ROOM(driver.cuEventCreate(&stop, 0));
  if (result == CUDA_SUCCESS) result = start_between(gpu, start, stop);
  if (start != NULL) driver.cuEventDestroy(start);
  if (stop != NULL) driver.cuEventDestroy(stop);
  return result;
}
