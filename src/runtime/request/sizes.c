#include "request/sizes.h"

#include "satellites/satellite.h"

#include <string.h>

/* In the object of a resident array, after its type id and its data pointer. */
enum { RESIDENT_COUNT_OFFSET = 16 };

typedef struct {
  int64_t values[HYB_SIZE_STACK_DEPTH];
  int32_t depth;
  bool is_wide; /* some value on the way did not fit an int32 */
} Stack;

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

const HybRelocation *sizes_relocation(const HybLaunch *launch, int32_t offset) {
  for (const HybRelocation *way = launch->relocations; way < launch->relocations + launch->relocation_count; way++)
    if (way->place == HYB_IN_ARGUMENTS && way->place_offset == offset) return way;
  return NULL;
}

/* The count never changes, so the host's side has it even when that is out of date. */
bool sizes_resident_count(const HybLaunch *launch, int32_t offset, int64_t *count) {
  const HybRelocation *relocation = sizes_relocation(launch, offset);
  if (relocation == NULL) return false;
  const HybBuffer *buffer = &launch->buffers[relocation->target];
  const uint8_t *host = buffer->resident != NULL ? buffer->resident->host : buffer->host;
  int64_t size = buffer->resident != NULL ? buffer->resident->size : buffer->size;
  int64_t object = relocation->target_offset;
  if (host == NULL || object < 0 || object > size - RESIDENT_COUNT_OFFSET - (int64_t)sizeof *count) return false;
  memcpy(count, host + object + RESIDENT_COUNT_OFFSET, sizeof *count);
  return true;
}

static bool read_operand(const HybLaunch *launch, const HybShape *shape, HybSizeStep step, int64_t *value) {
  int32_t narrow = step.operand;
  if (step.operation == HYB_SIZE_COUNT) return sizes_resident_count(launch, step.operand, value);
  if (step.operation == HYB_SIZE_ARGUMENT) memcpy(&narrow, (uint8_t *)launch->arguments + step.operand, sizeof narrow);
  if (step.operation == HYB_SIZE_BLOCK || step.operation == HYB_SIZE_GRID) {
    if (shape == NULL) return false;
    narrow = (step.operation == HYB_SIZE_BLOCK ? shape->block : shape->grid)[step.operand];
  }
  *value = narrow;
  return true;
}

static bool evaluate(const HybLaunch *launch, const HybShape *shape, const HybSizeStep *steps, int32_t count,
                     Stack *stack) {
  stack->depth = 0;
  stack->is_wide = false;
  for (int32_t i = 0; i < count; i++) {
    int64_t value = 0;
    if (steps[i].operation < HYB_SIZE_ADD || steps[i].operation == HYB_SIZE_COUNT) {
      if (stack->depth == HYB_SIZE_STACK_DEPTH || !read_operand(launch, shape, steps[i], &value)) return false;
    } else {
      if (stack->depth < 2) return false;
      stack->depth -= 2;
      value = combine(steps[i].operation, stack->values[stack->depth], stack->values[stack->depth + 1]);
    }
    stack->values[stack->depth++] = value;
    stack->is_wide |= value < INT32_MIN || value > INT32_MAX;
  }
  return true;
}

static const HybEntryPoint *entry_of(const HybLaunch *launch) {
  return &launch->satellite->manifest->entry_points[launch->entry_point];
}

int64_t sizes_shared_bytes(const HybLaunch *launch, const HybShape *shape) {
  const HybEntryPoint *entry = entry_of(launch);
  Stack stack;
  if (!evaluate(launch, shape, entry->shared_steps, entry->shared_step_count, &stack) || stack.depth != 1) return 0;
  return stack.values[0] > 0 ? stack.values[0] : 0;
}

static Range range_of(const int64_t *values) {
  return (Range){(int32_t)values[0], (int32_t)(values[1] > values[0] ? values[1] : values[0])};
}

Bounds sizes_loop_bounds(const HybLaunch *launch) {
  const HybEntryPoint *entry = entry_of(launch);
  bool has_rows = (entry->needs & HYB_NEEDS_TWO_DIMENSIONS) != 0;
  Stack stack;
  if (entry->mode != HYB_MODE_FLAT || !evaluate(launch, NULL, entry->loop.steps, entry->loop.step_count, &stack) ||
      stack.is_wide || stack.depth != (has_rows ? 4 : 2))
    return (Bounds){0};
  if (has_rows) return (Bounds){true, range_of(stack.values), range_of(stack.values + 2)};
  return (Bounds){true, {0, 1}, range_of(stack.values)};
}
