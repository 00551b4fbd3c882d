#include "support/scratch.h"

#include "system/memory.h"
#include "system/threads.h"

#define GROWTH_BYTES (64 * KIB)
enum { ALIGNMENT = 256 };

typedef struct {
  uint8_t *memory;
  int64_t size;
} Scratch;

static _Thread_local Scratch scratches[SCRATCH_COUNT];

void scratch_free(ScratchUse use) {
  system_free_aligned(scratches[use].memory);
  scratches[use] = (Scratch){0};
}

static void free_all(void) {
  for (ScratchUse use = 0; use < SCRATCH_COUNT; use++) scratch_free(use);
}

uint8_t *scratch_take(ScratchUse use, int64_t size) {
  static const ThreadCleanup cleanup = {free_all};
  Scratch *scratch = &scratches[use];
  if (scratch->memory != NULL && scratch->size >= size) return scratch->memory;
  system_at_thread_exit(&cleanup);
  system_free_aligned(scratch->memory);
  scratch->size = (size / GROWTH_BYTES + 1) * GROWTH_BYTES;
  scratch->memory = system_allocate_aligned(ALIGNMENT, (size_t)scratch->size);
  return scratch->memory;
}
