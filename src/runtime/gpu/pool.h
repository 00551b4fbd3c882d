/* pool.h: device memory kept from one launch to the next, since allocating it costs more than most kernels.
 * The pool's context must be current. */
#ifndef RUNTIME_POOL_H
#define RUNTIME_POOL_H

#include "gpu/driver.h"
#include "system/system.h"

typedef struct PoolBlock {
  struct PoolBlock *next;
  void *address;
  int64_t size;
} PoolBlock;

typedef struct Pool {
  struct Pool *next; /* of all GPUs */
  CUcontext context;
  Lock lock;
  PoolBlock *idle; /* the most recently used first */
  int64_t idle_bytes;
  _Atomic int64_t held_bytes; /* of all blocks, and of resident buffers */
  int64_t idle_limit;         /* beyond it memory goes back to the driver, for other libraries and processes */
  int32_t spares;             /* that are in use */
  int32_t loans;              /* blocks that have outlasted their launch */
  int32_t waiters;            /* for both to come back */
  Condition spare_returned;
} Pool;

void pool_initialize(Pool *pool, CUcontext context, int64_t idle_limit);

/* Puts a block of at least `size` bytes, which is not 0, at the head of the caller's list. */
CUresult pool_take(Pool *pool, int64_t size, PoolBlock **list);
/* The GPU must have finished with the blocks. */
void pool_return(Pool *pool, PoolBlock *list);

/* A block that the caller can do without, or null. It takes at most half of what is free beyond `headroom`, and an
 * allocation that finds no room waits until it is back; so the caller must make none meanwhile. */
PoolBlock *pool_take_spare(Pool *pool, int64_t size, int64_t headroom);
void pool_return_spare(Pool *pool, PoolBlock *block);

/* For a block that stays in use a little beyond its launch. An allocation that finds no room waits a while for it. */
void pool_begin_loan(Pool *pool);
void pool_end_loan(Pool *pool, PoolBlock *block);

/* Memory for the caller to cuMemFree. Like pool_take, it trims and collects before it gives up. */
CUresult pool_allocate_unpooled(Pool *pool, int64_t size, void **address);

/* Pinned host memory, which on a Jetson comes out of the GPU's. */
CUresult pool_allocate_pinned(void **address, size_t size, unsigned flags);

/* `collect` frees the device memory of the host's garbage. pool_collect calls it, and is false if there is none. */
void pool_set_collector(void (*collect)(void));
bool pool_collect(Pool *pool);

/* Frees the idle blocks; false if there were none. */
bool pool_trim(Pool *pool);
int64_t pool_idle_bytes(Pool *pool);

/* For a call in which the driver may allocate for itself, as for code, graphs and a kernel's local memory. If it finds
 * no room, it is made again once the current context's pool is trimmed. */
#define WITH_ROOM(call) (pool_has_made_room(call) ? (call) : pool_first_result())
bool pool_has_made_room(CUresult result);
CUresult pool_first_result(void);

/* The status for the result of allocating `size` bytes for `subject`. */
HybStatus pool_check(CUresult result, int64_t size, const char *subject);

#endif
