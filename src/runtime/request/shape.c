#include "request/shape.h"

#include "satellites/module.h"
#include "support/report.h"

#include <inttypes.h>
#include <string.h>

enum { WARP = 32, DEFAULT_BLOCKS_PER_MULTIPROCESSOR = 16 };

HybShape shape_gpu_default(const HybDeviceProperties *gpu, int32_t threads) {
  return shape_of_row(DEFAULT_BLOCKS_PER_MULTIPROCESSOR * gpu->multiprocessor_count, threads);
}

HybShape shape_cpu_default(const HybSatellite *satellite) {
  /* Programs for the SIMD flavors count on one warp. */
  if (strncmp(satellite->manifest->flavor, "AVX", 3) == 0) return shape_of_row(1, 32);
  const HybDeviceProperties *cpu = device_stand_in();
  int32_t processors = cpu->multiprocessor_count;
  return shape_of_row(1, processors < cpu->max_threads_per_block ? processors : cpu->max_threads_per_block);
}

static int64_t divide_up(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

/* The kernel's loop strides, so a grid that is cut short still covers all of it. */
static int32_t grid_size(int64_t blocks, int64_t most) {
  if (blocks > most) blocks = most;
  return blocks > 1 ? (int32_t)blocks : 1;
}

/* No more than `most` blocks, each of which goes round as often as the others. */
static int64_t in_even_rounds(int64_t blocks, int64_t most) {
  return blocks > most ? divide_up(blocks, divide_up(blocks, most)) : blocks;
}

HybShape shape_for_loop(const HybDeviceProperties *gpu, const Bounds *bounds, int32_t width, int32_t threads,
                        int32_t most_blocks) {
  if (!bounds->known) return shape_of_row(grid_size(most_blocks, INT32_MAX), threads);
  int64_t rows = range_length(bounds->rows);
  int64_t columns = range_length(bounds->columns);
  /* In a rectangle, a thread's iterations lie below each other. */
  if (width > 1 && rows > 1)
    rows = divide_up(rows, width);
  else if (width > 1)
    columns = divide_up(columns, width);
  int64_t work = 0;
  if (__builtin_mul_overflow(rows, columns, &work) || work > INT64_MAX / 2) work = INT64_MAX / 2;
  /* Little work in large blocks would leave multiprocessors idle. */
  while (width > 0 && threads % (4 * WARP) == 0 && work < (int64_t)threads * gpu->multiprocessor_count) threads /= 2;
  int32_t tile_rows = threads / WARP;
  int64_t tiles_across = divide_up(columns, WARP);
  int64_t tiles_down = tile_rows > 1 ? divide_up(rows, tile_rows) : 0;
  /* One row of threads wraps around a rectangle that is too thin for tiles. */
  if (tile_rows < 2 || rows < tile_rows || columns < WARP || tiles_across > most_blocks)
    return shape_of_row(grid_size(in_even_rounds(divide_up(work, threads), most_blocks), INT32_MAX), threads);
  tiles_down = in_even_rounds(tiles_down, most_blocks / tiles_across);
  return (HybShape){.grid = {(int32_t)tiles_across, grid_size(tiles_down, gpu->max_grid_size[1]), 1},
                    .block = {WARP, tile_rows, 1}};
}

HybStatus hyb_default_shape(const HybSatellite *satellite, HybShape *shape) {
  if (!satellite->is_cuda) {
    *shape = shape_cpu_default(satellite);
    return HYB_OK;
  }
  Device *device = NULL;
  TRY(device_require(&device));
  *shape = shape_gpu_default(&device->properties, KERNEL_USUAL_THREADS);
  return HYB_OK;
}

HybStatus hyb_blocks_per_multiprocessor(HybSatellite *satellite, int32_t entry_point, int32_t threads,
                                        int32_t shared_bytes, int32_t *blocks) {
  *blocks = 0;
  if (entry_point < 0 || entry_point >= satellite->manifest->entry_point_count)
    return FAIL(HYB_ERROR_ARGUMENT, "%s has no entry point %d", satellite->path, entry_point);
  if (threads < 1 || shared_bytes < 0)
    return FAIL(HYB_ERROR_SHAPE, "a block cannot have %d threads and %d shared bytes", threads, shared_bytes);
  if (!satellite->is_cuda) {
    const HybDeviceProperties *cpu = device_stand_in();
    *blocks = threads <= cpu->max_threads_per_block && shared_bytes <= cpu->shared_memory_per_block_opt_in;
    return HYB_OK;
  }
  Module *module = NULL;
  const Kernel *kernel = NULL;
  TRY(module_open(satellite, &module));
  TRY(module_kernel(module, entry_point, &kernel));
  if (threads > kernel->most_threads || shared_bytes > kernel->most_shared_bytes) return HYB_OK;
  return driver_check(
      driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel->function, threads, (size_t)shared_bytes),
      "work out the occupancy of", satellite->manifest->entry_points[entry_point].name);
}

HybStatus shape_check_grid_sync(const HybLaunch *launch, const HybShape *shape, int32_t most_blocks) {
  if (shape_grid_blocks(shape) <= most_blocks) return HYB_OK;
  const HybManifest *manifest = launch->satellite->manifest;
  const HybEntryPoint *entry = &manifest->entry_points[launch->entry_point];
  if (entry->needs & HYB_NEEDS_JOINS) {
    const HybPosition *loop = &manifest->positions[entry->join_position];
    return FAIL(HYB_ERROR_SHAPE,
                "cannot launch %s: all threads must wait for the parallel loop at %s(%d,%d), but the grid has %" PRId64
                " blocks and only %d can run at once; use a smaller grid, or read no thread index",
                entry->name, loop->file, loop->line, loop->column, shape_grid_blocks(shape), most_blocks);
  }
  return FAIL(HYB_ERROR_SHAPE,
              "cannot launch %s with grid sync: the grid has %" PRId64 " blocks, but only %d can run at once",
              entry->name, shape_grid_blocks(shape), most_blocks);
}

static HybStatus check_axes(const char *kernel, const char *what, const int32_t *size, const int32_t *most) {
  for (int axis = 0; axis < 3; axis++)
    if (size[axis] < 1 || size[axis] > most[axis])
      return FAIL(HYB_ERROR_SHAPE, "cannot launch %s: the %s size in %c is %d, but must be from 1 to %d", kernel, what,
                  "xyz"[axis], size[axis], most[axis]);
  return HYB_OK;
}

/* Existing programs ask for such blocks, and never look at the error that they got. */
static void shrink_block(const HybEntryPoint *entry, const HybShape *fallback, int32_t most_threads, HybShape *shape) {
  static atomic_flag is_said = ATOMIC_FLAG_INIT;
  const int32_t *block = shape->block;
  if (block[0] < 1 || block[1] < 1 || block[2] < 1 || (double)block[0] * block[1] * block[2] <= most_threads) return;
  if (!atomic_flag_test_and_set(&is_said))
    report_notice("a block of %d x %d x %d has more than %d threads; %s reads no thread index, so it "
                  "runs in a legal shape",
                  block[0], block[1], block[2], most_threads, entry->name);
  *shape = *fallback;
}

HybStatus shape_resolve(const HybLaunch *launch, const HybShape *fallback, const HybDeviceProperties *limits,
                        int32_t most_shared_bytes, HybShape *shape) {
  const HybEntryPoint *entry = &launch->satellite->manifest->entry_points[launch->entry_point];
  const HybShape *asked = (launch->flags & HYB_LAUNCH_DEFAULT_SHAPE) != 0 ? fallback : &launch->shape;
  /* Wider loads of what was just stored would stall the processor. */
  for (int axis = 0; axis < 3; axis++) {
    shape->grid[axis] = asked->grid[axis];
    shape->block[axis] = asked->block[axis];
  }
  TRY(check_axes(entry->name, "grid", shape->grid, limits->max_grid_size));
  if (entry->mode != HYB_MODE_BLOCKS) shrink_block(entry, fallback, limits->max_threads_per_block, shape);
  TRY(check_axes(entry->name, "block", shape->block, limits->max_block_size));
  if (shape_block_threads(shape) > limits->max_threads_per_block)
    return FAIL(HYB_ERROR_SHAPE, "cannot launch %s: a block of %d x %d x %d has %d threads, but the limit is %d",
                entry->name, shape->block[0], shape->block[1], shape->block[2], shape_block_threads(shape),
                limits->max_threads_per_block);
  int64_t shared_bytes = launch->shape.shared_bytes;
  if (shared_bytes == 0 && entry->mode == HYB_MODE_BLOCKS) shared_bytes = sizes_shared_bytes(launch, shape);
  if (shared_bytes < 0 || shared_bytes > most_shared_bytes)
    return FAIL(HYB_ERROR_SHAPE,
                "cannot launch %s: it asks for %" PRId64 " bytes of shared memory per block, but can have from 0 to %d",
                entry->name, shared_bytes, most_shared_bytes);
  shape->shared_bytes = (int32_t)shared_bytes;
  return HYB_OK;
}
