#include "launch/gpu_shape.h"

#include "launch/bins.h"
#include "request/shape.h"
#include "support/report.h"

/* More gain nothing, and each must still start and end after a fault. */
#define MOST_LOOP_BLOCKS (1 << 21)
/* Enough to even out uneven work. Beyond it, a thread pays once for its start and takes several iterations. */
#define MOST_WAVES 16
#define MOST_NEST_WAVES 8

/* Every thread that allocates keeps its chunks until the launch ends, so few threads should do all the work. */
static int32_t blocks_at_once(const GpuLaunch *gpu, int32_t least) {
  int64_t blocks = gpu->kernel->resident_blocks;
  if (kernel_is_limited_by_heap(gpu->launch->entry)) {
    int64_t affordable = (int64_t)gpu->launch->context.heap_size / HYB_HEAP_BYTES_PER_THREAD / gpu->kernel->own_threads;
    if (affordable < blocks) blocks = affordable;
  }
  return blocks > least ? (int32_t)blocks : least;
}

HybShape gpu_loop_shape(const GpuLaunch *gpu, const Bounds *bounds) {
  int32_t width = gpu->launch->entry->loop.width, bins_bytes = bins_shared_bytes(gpu);
  if (bins_bytes > 0) return bins_shape(gpu, bounds, bins_bytes);
  bool follows_work = bounds->known && width > 0 && !kernel_is_limited_by_heap(gpu->launch->entry);
  /* The threads of a nest have more to prepare, and so take several rounds each. */
  bool has_own_shape = launch_needs(gpu->launch, HYB_NEEDS_OWN_SHAPE);
  bool is_nest = has_own_shape || launch_needs(gpu->launch, HYB_NEEDS_TWO_DIMENSIONS);
  int32_t most_blocks = !follows_work                  ? blocks_at_once(gpu, 1)
                        : width == 1 && !has_own_shape ? MOST_WAVES * blocks_at_once(gpu, 1)
                        : is_nest                      ? MOST_NEST_WAVES * blocks_at_once(gpu, 1)
                                                       : MOST_LOOP_BLOCKS;
  /* After a stop, each wave runs until its threads first look for one. */
  if (gpu->launch->context.has_signals && most_blocks == MOST_LOOP_BLOCKS)
    most_blocks = MOST_WAVES * blocks_at_once(gpu, 1);
  if (has_own_shape) width = 0;
  return shape_for_loop(&gpu->transfer.device->properties, bounds, width, gpu->kernel->own_threads, most_blocks);
}

static bool keeps_users_shape(const GpuLaunch *gpu) {
  if (launch_needs(gpu->launch, HYB_NEEDS_OWN_SHAPE) || gpu->launch->context.has_signals) return false;
  int32_t threads = shape_block_threads(&gpu->shape);
  if ((gpu->launch->request->flags & HYB_LAUNCH_DEFAULT_SHAPE) != 0 || threads > gpu->kernel->most_threads)
    return false;
  return !kernel_is_limited_by_heap(gpu->launch->entry) ||
         shape_grid_blocks(&gpu->shape) <= (int64_t)blocks_at_once(gpu, 1) * gpu->kernel->own_threads / threads;
}

/* The same threads, on the axes that a flat kernel looks at: see hybridizer/cuda/run.h. */
static HybShape on_loop_axes(const GpuLaunch *gpu) {
  HybShape shape = gpu->shape;
  bool has_rows = launch_needs(gpu->launch, HYB_NEEDS_TWO_DIMENSIONS);
  int64_t blocks = shape_grid_blocks(&shape);
  if (has_rows && shape.grid[2] == 1 && shape.block[2] == 1 && shape.grid[0] <= MOST_LOOP_BLOCKS) return shape;
  return shape_of_row(blocks < MOST_LOOP_BLOCKS ? (int32_t)blocks : MOST_LOOP_BLOCKS, shape_block_threads(&shape));
}

/* Only a kernel in blocks mode can tell which shape it runs in. */
HybShape gpu_effective_shape(const GpuLaunch *gpu) {
  HybShape shape = gpu->shape;
  if (gpu->launch->entry->mode == HYB_MODE_BLOCKS) return shape;
  if (gpu->launch->entry->mode == HYB_MODE_SINGLE) return shape_of_row(1, 1);
  if (gpu->launch->entry->mode == HYB_MODE_STAGED)
    return shape_of_row(blocks_at_once(gpu, 2), gpu->kernel->own_threads);
  if (!keeps_users_shape(gpu)) return gpu_loop_shape(gpu, &gpu->launch->bounds);
  shape = on_loop_axes(gpu);
  shape.shared_bytes = bins_shared_bytes(gpu);
  return shape;
}

/* The default grid shrinks to what can run at once; the user's own is never changed. */
static HybStatus fit_grid(GpuLaunch *gpu) {
  const HybLaunch *request = gpu->launch->request;
  int32_t blocks = 0;
  TRY(hyb_blocks_per_multiprocessor(request->satellite, request->entry_point, shape_block_threads(&gpu->shape),
                                    gpu->shape.shared_bytes, &blocks));
  blocks *= gpu->transfer.device->properties.multiprocessor_count;
  if ((request->flags & HYB_LAUNCH_DEFAULT_SHAPE) != 0 && blocks > 0 && blocks < gpu->shape.grid[0])
    gpu->shape.grid[0] = blocks;
  return shape_check_grid_sync(request, &gpu->shape, blocks);
}

HybStatus gpu_resolve_shape(GpuLaunch *gpu) {
  const HybDeviceProperties *limits = &gpu->transfer.device->properties;
  const HybEntryPoint *entry = gpu->launch->entry;
  const HybLaunch *request = gpu->launch->request;
  /* Nothing is asked for, and gpu_effective_shape will not look. */
  if (entry->mode != HYB_MODE_BLOCKS && (request->flags & HYB_LAUNCH_DEFAULT_SHAPE) != 0 &&
      request->shape.shared_bytes == 0)
    return HYB_OK;
  HybShape fallback = shape_gpu_default(limits, gpu->kernel->own_threads);
  TRY(shape_resolve(request, &fallback, limits, gpu->kernel->most_shared_bytes, &gpu->shape));
  if (entry->mode == HYB_MODE_BLOCKS && shape_block_threads(&gpu->shape) > gpu->kernel->most_threads)
    return FAIL(HYB_ERROR_SHAPE,
                "cannot launch %s: the block has %d threads, but the kernel's registers or [LaunchBounds] allow %d",
                entry->name, shape_block_threads(&gpu->shape), gpu->kernel->most_threads);
  return gpu->launch->context.grid_sync ? fit_grid(gpu) : HYB_OK;
}
