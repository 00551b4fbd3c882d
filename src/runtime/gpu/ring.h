/* ring.h: large copies between ordinary host memory and the GPU. The GPU reaches only pinned memory, and one thread
 * cannot fill that as fast as the bus empties it; so several threads each pass chunks through two pinned slots. */
#ifndef RUNTIME_RING_H
#define RUNTIME_RING_H

#include "gpu/compare.h"
#include "support/settings.h"
#include "system/system.h"

/* Smaller buffers are not worth the threads. */
#define RING_LEAST_BYTES (256 * KIB)
#define RING_SLOT_BYTES (2 * MIB)

typedef struct Ring Ring;
typedef struct RingJob RingJob;

typedef struct {
  Ring *ring;
  int32_t number;
  uint8_t *slots;
  CUstream stream;
  CUevent slot_copied[2];
} RingWorker;

struct Ring {
  CUcontext context;
  _Atomic bool meets_own_streams;   /* a launch has had a stream of its own */
  _Atomic bool meets_users_streams; /* a launch has not waited for its kernel */
  Comparer comparer;
  Lock job_lock; /* one job at a time: it fills the bus */
  Lock lock;     /* of the rest, and of the job */
  Condition job_posted;
  Condition helper_left;
  RingJob *job;
  int32_t busy_helpers;
  int32_t worker_count;
  RingWorker workers[MOST_COPY_THREADS]; /* the first is whoever posts the job; the others are helper threads */
};

void ring_initialize(Ring *ring, CUcontext context);

static inline uint8_t *ring_slot(const RingWorker *worker, int slot) {
  return worker->slots + slot * COMPARE_REPORT_BYTES(RING_SLOT_BYTES);
}

typedef CUresult (*RingWork)(RingWorker *worker, void *task);

/* Calls `function` on this thread and on up to `threads` - 1 others, and waits for them and for their streams. */
CUresult ring_run(Ring *ring, int32_t threads, RingWork function, void *task);

/* What suits a job that moves so many bytes. */
int32_t ring_threads(int64_t bytes);
int64_t ring_chunk_bytes(int64_t bytes);

/* Whether the GPU can reach this host memory itself. It is not empty. */
bool ring_is_pinned(const uint8_t *host, int64_t size);

/* Copies the stretches that are not small, and waits. `direction` is HYB_BUFFER_UPLOAD or HYB_BUFFER_DOWNLOAD. The
 * ring's context is current, and no queued work uses the stretches. */
CUresult ring_copy(Ring *ring, const Stretch *stretches, int64_t count, HybBufferFlags direction);

/* One copy of any size, after all queued work. `what` is for profiles. */
CUresult ring_copy_one(Ring *ring, void *host, void *device, int64_t size, HybBufferFlags direction, const char *what);

/* Ahead of a copy of resident memory. It need not wait for launches that have their own streams, which are its users.
 */
CUresult ring_await_queued_work(const Ring *ring);

#endif
