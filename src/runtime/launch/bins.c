#include "launch/bins.h"

#include "request/shape.h"
#include "request/sizes.h"

#include <hybridizer/bins_size.h>

/* The driver keeps some shared memory for itself in each block. Histograms are padded to 8 bytes. */
enum { MOST_COPIES = 32, RESERVED_BYTES = 1024, PADDING_BYTES = 64 };

int32_t bins_shared_bytes(const GpuLaunch *gpu) {
  if (gpu->launch->entry->shared_step_count == 0) return 0;
  int64_t bytes = sizes_shared_bytes(gpu->launch->request, NULL), most = gpu->kernel->most_shared_bytes;
  if (bytes > HYB_BINS_EXCESS * most) return 0;
  int64_t with_copies = MOST_COPIES * bytes < HYB_BINS_BYTES ? MOST_COPIES * bytes : HYB_BINS_BYTES;
  bytes = bytes + PADDING_BYTES > with_copies ? bytes + PADDING_BYTES : with_copies;
  return (int32_t)(bytes < most ? bytes : most);
}

HybShape bins_shape(const GpuLaunch *gpu, const Bounds *bounds, int32_t shared_bytes) {
  const HybDeviceProperties *device = &gpu->transfer.device->properties;
  const Kernel *kernel = gpu->kernel;
  /* Where few blocks fit, they must be large to keep a multiprocessor busy. */
  int32_t threads = shared_bytes > HYB_BINS_BYTES ? kernel->most_threads : kernel->own_threads;
  int32_t blocks = kernel->resident_blocks / device->multiprocessor_count * kernel->own_threads / threads;
  int32_t fitting = (kernel->most_shared_bytes + RESERVED_BYTES) / (shared_bytes + RESERVED_BYTES);
  if (blocks > fitting) blocks = fitting;
  HybShape shape = shape_for_loop(device, bounds, 0, threads, (blocks > 0 ? blocks : 1) * device->multiprocessor_count);
  shape.shared_bytes = shared_bytes;
  return shape;
}
