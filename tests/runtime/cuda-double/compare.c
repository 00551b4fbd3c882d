/* compare.c: what the kernel of gpu/compare.h does. Where that sends nothing, this leaves bytes that would mislead. */
#include "gpu/compare.h"
#include "double.h"

#include <stdlib.h>
#include <string.h>

enum { WARP_BYTES = 32 * COMPARE_THREAD_BYTES, MASK_BYTES = COMPARE_TILE_BYTES / 8, STALE = 0xFF };

typedef struct {
  uint8_t *now, *snapshot, *bytes, *masks, *flags;
  size_t size;
  size_t tiles;
} Comparison;

static bool send_if_changed(const Comparison *comparison, size_t start) {
  size_t size = comparison->size - start < WARP_BYTES ? comparison->size - start : WARP_BYTES;
  memset(comparison->bytes + start, STALE, size);
  if (memcmp(comparison->now + start, comparison->snapshot + start, size) == 0) return false;
  memcpy(comparison->bytes + start, comparison->now + start, size);
  for (size_t i = start; i < start + size; i++)
    comparison->masks[i / 8] |= (uint8_t)((comparison->now[i] != comparison->snapshot[i]) << i % 8);
  cuda_double_counts.downloaded_bytes += (int64_t)size;
  return true;
}

static void compare(void *argument) {
  const Comparison *comparison = argument;
  for (size_t tile = 0; tile < comparison->tiles; tile++) {
    size_t end = (tile + 1) * COMPARE_TILE_BYTES;
    bool changed = false;
    memset(comparison->masks + tile * MASK_BYTES, 0, MASK_BYTES);
    for (size_t start = tile * COMPARE_TILE_BYTES; start < end && start < comparison->size; start += WARP_BYTES)
      changed |= send_if_changed(comparison, start);
    if (!changed) memset(comparison->masks + tile * MASK_BYTES, STALE, MASK_BYTES);
    comparison->flags[tile] = changed;
    cuda_double_counts.downloaded_bytes += 1 + (changed ? MASK_BYTES : 0);
  }
  free(argument);
}

static bool can_reach(const Comparison *comparison) {
  uintptr_t addresses = (uintptr_t)comparison->now | (uintptr_t)comparison->snapshot | (uintptr_t)comparison->bytes;
  return addresses % COMPARE_THREAD_BYTES == 0 && double_is_on_device(comparison->now, comparison->size) &&
         double_is_on_device(comparison->snapshot, comparison->size) &&
         double_is_pinned(comparison->bytes, comparison->size) &&
         double_is_pinned(comparison->masks, comparison->tiles * MASK_BYTES) &&
         double_is_pinned(comparison->flags, comparison->tiles);
}

CUresult double_compare(const DriverKernelNode *kernel, CUstream stream) {
  uint8_t *const *const *addresses = (uint8_t *const *const *)kernel->parameters;
  size_t size = (size_t) * (const uint32_t *)kernel->parameters[5] * COMPARE_THREAD_BYTES;
  Comparison wanted = {*addresses[0], *addresses[1], *addresses[2],  *addresses[3],
                       *addresses[4], size,          kernel->grid[0]};
  if (kernel->block[0] != COMPARE_THREADS || !can_reach(&wanted)) return DOUBLE_ERROR_ILLEGAL_ADDRESS;
  Comparison *comparison = malloc(sizeof *comparison);
  if (comparison == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  *comparison = wanted;
  cuda_double_counts.comparisons++;
  return double_enqueue_work(compare, comparison, stream);
}
