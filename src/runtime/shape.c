#include "shape.h"

#include "report.h"
#include "satellite.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

HybShape shape_gpu_default(const HybDeviceProperties *gpu, int32_t threads) {
  return shape_of_row(SHAPE_GPU_BLOCKS_PER_MULTIPROCESSOR * gpu->multiprocessor_count, threads);
}

HybShape shape_cpu_default(const HybSatellite *satellite) {
  /* Programs for the SIMD flavors count on one warp. */
  if (strncmp(satellite->manifest->flavor, "AVX", 3) == 0) return shape_of_row(1, 32);
  const HybDeviceProperties *cpu = device_stand_in();
  int32_t processors = cpu->multiprocessor_count;
  return shape_of_row(1, processors < cpu->max_threads_per_block ? processors : cpu->max_threads_per_block);
}

HybStatus hyb_default_shape(const HybSatellite *satellite, HybShape *shape) {
  if (!satellite->is_cuda) {
    *shape = shape_cpu_default(satellite);
    return HYB_OK;
  }
  Device *device = NULL;
  TRY(device_require(&device));
  *shape = shape_gpu_default(&device->properties, SHAPE_GPU_THREADS);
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

HybStatus shape_check_grid_sync(const HybEntryPoint *entry, const HybShape *shape, int32_t most_blocks) {
  if (shape_grid_blocks(shape) <= most_blocks) return HYB_OK;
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

/* Wraps, like the kernel's own arithmetic. */
static int64_t combine(int32_t operation, int64_t left, int64_t right) {
  switch (operation) {
  case HYB_SIZE_ADD: return (int64_t)((uint64_t)left + (uint64_t)right);
  case HYB_SIZE_SUBTRACT: return (int64_t)((uint64_t)left - (uint64_t)right);
  case HYB_SIZE_MULTIPLY: return (int64_t)((uint64_t)left * (uint64_t)right);
  case HYB_SIZE_DIVIDE: return right == 0 || (right == -1 && left == INT64_MIN) ? 0 : left / right;
  case HYB_SIZE_SHIFT_LEFT: return (int64_t)((uint64_t)left << (right & 63));
  default: return left >> (right & 63);
  }
}

static int64_t operand_value(HybSizeStep step, const HybShape *shape, const uint8_t *arguments) {
  int32_t value = step.operand;
  if (step.operation == HYB_SIZE_ARGUMENT) memcpy(&value, arguments + step.operand, sizeof value);
  if (step.operation == HYB_SIZE_BLOCK) value = shape->block[step.operand];
  if (step.operation == HYB_SIZE_GRID) value = shape->grid[step.operand];
  return value;
}

/* A size that is negative, or that the steps fail to give, is 0: the kernel then faults at the line that allocates. */
static int64_t evaluate_shared_bytes(const HybEntryPoint *entry, const HybShape *shape, const void *arguments) {
  int64_t stack[HYB_SIZE_STACK_DEPTH];
  int depth = 0;
  for (int32_t i = 0; i < entry->shared_step_count; i++) {
    HybSizeStep step = entry->shared_steps[i];
    bool pushes = step.operation < HYB_SIZE_ADD;
    if (pushes ? depth == HYB_SIZE_STACK_DEPTH : depth < 2) return 0;
    if (pushes) {
      stack[depth++] = operand_value(step, shape, arguments);
    } else {
      depth--;
      stack[depth - 1] = combine(step.operation, stack[depth - 1], stack[depth]);
    }
  }
  return depth == 1 && stack[0] > 0 ? stack[0] : 0;
}

/* Existing programs ask for such blocks, and never look at the error that they got. */
static void shrink_block(const HybEntryPoint *entry, HybShape fallback, int32_t most_threads, HybShape *shape) {
  static atomic_flag is_said = ATOMIC_FLAG_INIT;
  const int32_t *block = shape->block;
  if (block[0] < 1 || block[1] < 1 || block[2] < 1 || (double)block[0] * block[1] * block[2] <= most_threads) return;
  if (!atomic_flag_test_and_set(&is_said))
    (void)fprintf(stderr,
                  "hybridizer: a block of %d x %d x %d has more than %d threads; %s reads no thread index, so it "
                  "runs in a legal shape\n",
                  block[0], block[1], block[2], most_threads, entry->name);
  *shape = fallback;
}

HybStatus shape_resolve(const HybLaunch *launch, HybShape fallback, const HybDeviceProperties *limits,
                        int32_t most_shared_bytes, HybShape *shape) {
  const HybEntryPoint *entry = &launch->satellite->manifest->entry_points[launch->entry_point];
  *shape = (launch->flags & HYB_LAUNCH_DEFAULT_SHAPE) != 0 ? fallback : launch->shape;
  TRY(check_axes(entry->name, "grid", shape->grid, limits->max_grid_size));
  if (entry->mode != HYB_MODE_BLOCKS) shrink_block(entry, fallback, limits->max_threads_per_block, shape);
  TRY(check_axes(entry->name, "block", shape->block, limits->max_block_size));
  if (shape_block_threads(shape) > limits->max_threads_per_block)
    return FAIL(HYB_ERROR_SHAPE, "cannot launch %s: a block of %d x %d x %d has %d threads, but the limit is %d",
                entry->name, shape->block[0], shape->block[1], shape->block[2], shape_block_threads(shape),
                limits->max_threads_per_block);
  int64_t shared_bytes = launch->shape.shared_bytes;
  if (shared_bytes == 0) shared_bytes = evaluate_shared_bytes(entry, shape, launch->arguments);
  if (shared_bytes < 0 || shared_bytes > most_shared_bytes)
    return FAIL(HYB_ERROR_SHAPE,
                "cannot launch %s: it asks for %" PRId64 " bytes of shared memory per block, but can have from 0 to %d",
                entry->name, shared_bytes, most_shared_bytes);
  shape->shared_bytes = (int32_t)shared_bytes;
  return HYB_OK;
}
