#include "request/services.h"

#include "support/scratch.h"
#include "support/workers.h"
#include "system/system.h"

/* Only the pages that a fiber touches cost memory. */
#define FIBER_STACK_BYTES (512 * KIB)
#define FIBER_GUARD_BYTES (64 * KIB)
/* For the frames between two checks, and for throwing the fault. */
#define STACK_RESERVE_BYTES (96 * KIB)
/* For a thread whose stack has no limit. */
#define DEEPEST_STACK_BYTES (256 * MIB)

static Lock lock = LOCK_INITIALIZER;
static Condition stacks_released = CONDITION_INITIALIZER;
static HybStack *idle_stacks;
static int32_t idle_count;
static int32_t stack_count;

SYSTEM_IN_FORKED_CHILD(forget_stacks) {
  lock = (Lock)LOCK_INITIALIZER;
  stacks_released = (Condition)CONDITION_INITIALIZER;
  idle_stacks = NULL;
  idle_count = stack_count = 0;
}

static bool add_stack(void) {
  uint8_t *lowest = system_map_stack(FIBER_STACK_BYTES, FIBER_GUARD_BYTES);
  if (lowest == NULL) return false;
  /* Tops at one offset in their pages would all compete for the same few cache sets. */
  int64_t stagger = (int64_t)(stack_count * 7 % 64 + 1) * 64;
  HybStack *stack = (void *)(lowest + FIBER_STACK_BYTES - stagger);
  *stack = (HybStack){idle_stacks, (uintptr_t)lowest + STACK_RESERVE_BYTES};
  idle_stacks = stack;
  idle_count++;
  stack_count++;
  return true;
}

static HybStack *acquire_stacks(int32_t count) {
  system_lock(&lock);
  while (idle_count < count) {
    if (stack_count < MOST_STACKS && add_stack()) continue;
    if (stack_count < count) break; /* else other blocks hold enough, and will end */
    system_wait(&stacks_released, &lock);
  }
  HybStack *stacks = NULL;
  if (idle_count >= count) {
    HybStack *last = stacks = idle_stacks;
    for (int32_t i = 1; i < count; i++) last = last->next;
    idle_stacks = last->next;
    idle_count -= count;
    last->next = NULL;
  }
  system_unlock(&lock);
  return stacks;
}

static void release_stacks(HybStack *stacks) {
  HybStack *last = stacks;
  int32_t count = 1;
  for (; last->next != NULL; last = last->next) count++;
  system_lock(&lock);
  last->next = idle_stacks;
  idle_stacks = stacks;
  idle_count += count;
  system_wake_all(&stacks_released);
  system_unlock(&lock);
}

static uintptr_t stack_limit(void) {
  static _Thread_local uintptr_t limit;
  uintptr_t lowest = 0;
  size_t size = 0;
  if (limit != 0 || !system_stack_bounds(&lowest, &size)) return limit;
  if (size > DEEPEST_STACK_BYTES) lowest += size - DEEPEST_STACK_BYTES;
  limit = lowest + (size / 2 < STACK_RESERVE_BYTES ? size / 2 : STACK_RESERVE_BYTES);
  return limit;
}

static uint8_t *shared_memory(int32_t size) {
  return scratch_take(SCRATCH_SHARED, size);
}

static uint8_t *gang_memory(int64_t size) {
  return scratch_take(SCRATCH_GANGS, size);
}

static const HybPosition *find_position(const HybManifest *manifest, int32_t position) {
  return position >= 0 && position < manifest->position_count ? &manifest->positions[position] : NULL;
}

const HybHostServices host_services = {acquire_stacks,  release_stacks, stack_limit,         shared_memory,
                                       find_position,   gang_memory,    system_milliseconds, workers_count,
                                       workers_current, workers_spread, workers_take};
