#include "gpu/pool.h"

#include "support/report.h"
#include "support/settings.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The allocation may come from the user's code that the holder of a loan has called, so the wait must end. */
enum { LOAN_PATIENCE_SECONDS = 20 };

static Pool *_Atomic pools; /* only grows, under the lock of whoever opens a GPU */

void pool_initialize(Pool *pool, CUcontext context, int64_t idle_limit) {
  *pool = (Pool){.next = pools,
                 .context = context,
                 .lock = LOCK_INITIALIZER,
                 .spare_returned = CONDITION_INITIALIZER,
                 .idle_limit = settings()->exact_allocations ? 0 : idle_limit};
  pools = pool;
}

/* Rounds up by at most an eighth (small sizes by more), so that similar sizes share blocks. */
static int64_t size_class(int64_t size) {
  if (settings()->exact_allocations) return size;
  int64_t step = 64 * KIB;
  while (step <= size / 16) step *= 2;
  return (size + step - 1) / step * step;
}

static void free_blocks(Pool *pool, PoolBlock *block) {
  while (block != NULL) {
    PoolBlock *next = block->next;
    driver.cuMemFree(driver_address(block->address));
    pool->held_bytes -= block->size;
    free(block);
    block = next;
  }
}

/* Unlinks the least recently used blocks, to leave at most `limit` bytes. The lock is held. */
static PoolBlock *take_excess(Pool *pool, int64_t limit) {
  if (pool->idle_bytes <= limit) return NULL;
  PoolBlock *excess = NULL;
  pool->idle_bytes = 0;
  for (PoolBlock **link = &pool->idle; *link != NULL;) {
    PoolBlock *block = *link;
    if (pool->idle_bytes + block->size <= limit) {
      pool->idle_bytes += block->size;
      link = &block->next;
    } else {
      *link = block->next;
      block->next = excess;
      excess = block;
    }
  }
  return excess;
}

bool pool_trim(Pool *pool) {
  system_lock(&pool->lock);
  PoolBlock *excess = take_excess(pool, 0);
  system_unlock(&pool->lock);
  bool any = excess != NULL;
  free_blocks(pool, excess);
  return any;
}

static _Thread_local CUresult first_result;

CUresult pool_first_result(void) {
  return first_result;
}

bool pool_has_made_room(CUresult result) {
  CUcontext context = NULL;
  first_result = result;
  if (result != CUDA_ERROR_OUT_OF_MEMORY || driver.cuCtxGetCurrent(&context) != CUDA_SUCCESS) return false;
  for (Pool *pool = pools; pool != NULL; pool = pool->next)
    if (pool->context == context) return pool_trim(pool);
  return false;
}

int64_t pool_idle_bytes(Pool *pool) {
  system_lock(&pool->lock);
  int64_t bytes = pool->idle_bytes;
  system_unlock(&pool->lock);
  return bytes;
}

static void (*_Atomic collector)(void);

void pool_set_collector(void (*collect)(void)) {
  collector = collect;
}

void hyb_forget_collector(void (*collect)(void)) {
  atomic_compare_exchange_strong(&collector, &collect, NULL);
}

bool pool_collect(Pool *pool) {
  void (*collect)(void) = collector;
  if (collect == NULL) return false;
  collect();
  pool_trim(pool); /* what recordings gave back */
  return true;
}

static CUresult allocate(int64_t size, void **address) {
  CUdeviceptr memory = 0;
  driver_note_use();
  CUresult result = driver.cuMemAlloc(&memory, (size_t)size);
  *address = result == CUDA_SUCCESS ? driver_pointer(memory) : NULL;
  return result;
}

CUresult pool_allocate_unpooled(Pool *pool, int64_t size, void **address) {
  CUresult result = allocate(size, address);
  if (result != CUDA_ERROR_OUT_OF_MEMORY) return result;
  system_lock(&pool->lock);
  pool->waiters++;
  while (pool->spares > 0) system_wait(&pool->spare_returned, &pool->lock);
  double deadline = system_milliseconds() + 1000.0 * LOAN_PATIENCE_SECONDS;
  while (pool->loans > 0 && system_milliseconds() < deadline) system_wait_a_second(&pool->spare_returned, &pool->lock);
  system_unlock(&pool->lock);
  pool_trim(pool);
  result = allocate(size, address);
  if (result == CUDA_ERROR_OUT_OF_MEMORY && pool_collect(pool)) result = allocate(size, address);
  system_lock(&pool->lock);
  pool->waiters--;
  system_unlock(&pool->lock);
  return result;
}

CUresult pool_allocate_pinned(void **address, size_t size, unsigned flags) {
  driver_note_use();
  return WITH_ROOM(driver.cuMemHostAlloc(address, size, flags));
}

static PoolBlock *take_idle(Pool *pool, int64_t least, int64_t most) {
  system_lock(&pool->lock);
  PoolBlock **link = &pool->idle;
  while (*link != NULL && ((*link)->size < least || (*link)->size > most)) link = &(*link)->next;
  PoolBlock *block = *link;
  if (block != NULL) {
    *link = block->next;
    pool->idle_bytes -= block->size;
  }
  system_unlock(&pool->lock);
  return block;
}

CUresult pool_take(Pool *pool, int64_t size, PoolBlock **list) {
  int64_t rounded = size_class(size);
  PoolBlock *block = take_idle(pool, size, rounded);
  if (block == NULL) {
    /* Rounding up must not be why a launch finds no room, so where memory is short sizes are exact. */
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    TRY(driver.cuMemGetInfo(&free_bytes, &total_bytes));
    block = malloc(sizeof *block);
    if (block == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
    block->size = (size_t)rounded < free_bytes / 16 ? rounded : size;
    CUresult result = pool_allocate_unpooled(pool, block->size, &block->address);
    if (result != CUDA_SUCCESS) {
      free(block);
      return result;
    }
    pool->held_bytes += block->size;
  }
  block->next = *list;
  *list = block;
  return CUDA_SUCCESS;
}

void pool_return(Pool *pool, PoolBlock *list) {
  if (list == NULL) return;
  system_lock(&pool->lock);
  while (list != NULL) {
    PoolBlock *block = list;
    list = block->next;
    block->next = pool->idle;
    pool->idle = block;
    pool->idle_bytes += block->size;
  }
  PoolBlock *excess = take_excess(pool, pool->idle_limit);
  system_unlock(&pool->lock);
  free_blocks(pool, excess);
}

static PoolBlock *allocate_spare(Pool *pool, int64_t size, int64_t headroom) {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  if (driver.cuMemGetInfo(&free_bytes, &total_bytes) != CUDA_SUCCESS || 2 * size + headroom > (int64_t)free_bytes)
    return NULL;
  PoolBlock *block = malloc(sizeof *block);
  if (block != NULL && allocate(size, &block->address) == CUDA_SUCCESS) {
    block->size = size;
    pool->held_bytes += size;
    return block;
  }
  free(block);
  return NULL;
}

PoolBlock *pool_take_spare(Pool *pool, int64_t size, int64_t headroom) {
  system_lock(&pool->lock);
  bool is_short = pool->waiters > 0;
  pool->spares++;
  system_unlock(&pool->lock);
  PoolBlock *block = is_short ? NULL : take_idle(pool, size, size_class(size));
  if (block == NULL && !is_short) block = allocate_spare(pool, size_class(size), headroom);
  if (block != NULL)
    block->next = NULL;
  else
    pool_return_spare(pool, NULL);
  return block;
}

static void return_awaited(Pool *pool, PoolBlock *block, int32_t *count) {
  pool_return(pool, block);
  system_lock(&pool->lock);
  --*count;
  system_wake_all(&pool->spare_returned);
  system_unlock(&pool->lock);
}

void pool_return_spare(Pool *pool, PoolBlock *block) {
  return_awaited(pool, block, &pool->spares);
}

void pool_begin_loan(Pool *pool) {
  system_lock(&pool->lock);
  pool->loans++;
  system_unlock(&pool->lock);
}

void pool_end_loan(Pool *pool, PoolBlock *block) {
  return_awaited(pool, block, &pool->loans);
}

HybStatus pool_check(CUresult result, int64_t size, const char *subject) {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  if (result != CUDA_ERROR_OUT_OF_MEMORY || driver.cuMemGetInfo(&free_bytes, &total_bytes) != CUDA_SUCCESS)
    return driver_check(result, "allocate device memory for", subject);
  return FAIL(HYB_ERROR_MEMORY, "out of device memory: %s needs %" PRId64 " more bytes, and %zu of %zu are free",
              subject, size, free_bytes, total_bytes);
}
