#include "shape.h"

#include "report.h"
#include "satellite.h"

#include <inttypes.h>
#include <string.h>

HybShape shape_gpu_default(const HybDeviceProperties *gpu, int32_t threads) {
  return shape_of_row(SHAPE_GPU_BLOCKS_PER_MULTIPROCESSOR * gpu->multiprocessor_count, threads);
}

HybShape shape_cpu_default(void) {
  const HybDeviceProperties *cpu = device_stand_in();
  int32_t processors = cpu->multiprocessor_count;
  return shape_of_row(1, processors < cpu->max_threads_per_block ? processors : cpu->max_threads_per_block);
}

HybStatus hyb_default_shape(const HybSatellite *satellite, HybShape *shape) {
  if (!satellite->is_cuda) {
    *shape = shape_cpu_default();
    return HYB_OK;
  }
  Device *device = NULL;
  TRY(device_require(&device));
  *shape = shape_gpu_default(&device->properties, SHAPE_GPU_THREADS);
  return HYB_OK;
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

HybStatus shape_resolve(const HybLaunch *launch, HybShape fallback, const HybDeviceProperties *limits,
                        int32_t most_shared_bytes, HybShape *shape) {
  const HybEntryPoint *entry = &launch->satellite->manifest->entry_points[launch->entry_point];
  *shape = (launch->flags & HYB_LAUNCH_DEFAULT_SHAPE) != 0 ? fallback : launch->shape;
  TRY(check_axes(entry->name, "grid", shape->grid, limits->max_grid_size));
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
