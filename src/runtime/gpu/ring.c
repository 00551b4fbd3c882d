#include "gpu/ring.h"

#include "gpu/pool.h"
#include "gpu/staging.h"
#include "profile/profile.h"
#include "profile/usage.h"
#include "support/report.h"

struct RingJob {
  RingWork work;
  void *task;
  int32_t helpers_wanted;
  CUresult result;
};

typedef struct {
  const Stretch *stretch; /* the next chunk starts at `offset` in it */
  const Stretch *end;
  int64_t offset;
  int64_t chunk_bytes;
  HybBufferFlags direction;
} Copy;

typedef struct {
  Stretch part; /* of size 0 for no chunk */
  bool direct;  /* the driver knows the host memory, so it needs no slot */
} Chunk;

void ring_initialize(Ring *ring, CUcontext context) {
  *ring = (Ring){.context = context,
                 .comparer = {.lock = LOCK_INITIALIZER},
                 .job_lock = LOCK_INITIALIZER,
                 .lock = LOCK_INITIALIZER,
                 .job_posted = CONDITION_INITIALIZER,
                 .helper_left = CONDITION_INITIALIZER};
}

bool ring_is_pinned(const uint8_t *host, int64_t size) {
  return driver_knows(host) && driver_knows(host + size - 1);
}

static bool takes(const Stretch *stretch, HybBufferFlags direction) {
  return !stretch->is_small &&
         (direction == HYB_BUFFER_UPLOAD ? stretch->is_uploaded : stretch->returns != STRETCH_STAYS);
}

static bool can_go_directly(const Stretch *stretch, HybBufferFlags direction) {
  bool needs_slot =
      direction == HYB_BUFFER_UPLOAD ? stretch->returns == STRETCH_HOST_COMPARED : stretch->returns != STRETCH_COPIED;
  return !needs_slot && ring_is_pinned(stretch->host, stretch->size);
}

static Chunk next_chunk(Ring *ring, Copy *copy) {
  Chunk chunk = {0};
  system_lock(&ring->lock);
  while (copy->stretch < copy->end && (!takes(copy->stretch, copy->direction) || copy->offset == copy->stretch->size)) {
    copy->stretch++;
    copy->offset = 0;
  }
  if (copy->stretch < copy->end) {
    chunk = (Chunk){*copy->stretch, copy->offset == 0 && can_go_directly(copy->stretch, copy->direction)};
    chunk.part.host += copy->offset;
    chunk.part.device += copy->offset;
    if (chunk.part.snapshot != NULL) chunk.part.snapshot += copy->offset;
    chunk.part.size -= copy->offset;
    if (!chunk.direct && chunk.part.size > copy->chunk_bytes) chunk.part.size = copy->chunk_bytes;
    copy->offset += chunk.part.size;
  }
  system_unlock(&ring->lock);
  return chunk;
}

static CUresult copy_directly(const RingWorker *worker, const void *to, const void *from, int64_t size) {
  return driver.cuMemcpyAsync(driver_address(to), driver_address(from), (size_t)size, worker->stream);
}

static CUresult send(RingWorker *worker, Chunk chunk, int slot) {
  const Stretch *part = &chunk.part;
  if (chunk.direct) return copy_directly(worker, part->device, part->host, part->size);
  uint8_t *pinned = ring_slot(worker, slot);
  TRY(driver.cuEventSynchronize(worker->slot_copied[slot]));
  stretch_stage(part, pinned);
  TRY(driver.cuMemcpyHtoDAsync(driver_address(part->device), pinned, (size_t)part->size, worker->stream));
  return driver.cuEventRecord(worker->slot_copied[slot], worker->stream);
}

static CUresult upload_chunks(RingWorker *worker, Copy *copy) {
  for (int slot = 0;; slot = 1 - slot) {
    Chunk chunk = next_chunk(worker->ring, copy);
    if (chunk.part.size == 0) return CUDA_SUCCESS;
    TRY(send(worker, chunk, slot));
  }
}

static CUresult request(RingWorker *worker, Chunk chunk, int slot) {
  const Stretch *part = &chunk.part;
  if (part->size == 0) return CUDA_SUCCESS;
  if (chunk.direct) return copy_directly(worker, part->host, part->device, part->size);
  TRY(stretch_request(&worker->ring->comparer, part, ring_slot(worker, slot), worker->stream));
  return driver.cuEventRecord(worker->slot_copied[slot], worker->stream);
}

static CUresult receive(RingWorker *worker, Chunk chunk, int slot) {
  if (chunk.part.size == 0 || chunk.direct) return CUDA_SUCCESS;
  TRY(driver.cuEventSynchronize(worker->slot_copied[slot]));
  stretch_deliver(&chunk.part, ring_slot(worker, slot), &chunk.part);
  return CUDA_SUCCESS;
}

/* The GPU fills one slot while this thread empties the other. */
static CUresult download_chunks(RingWorker *worker, Copy *copy) {
  Chunk previous = {0};
  for (int slot = 0;; slot = 1 - slot) {
    Chunk chunk = next_chunk(worker->ring, copy);
    TRY(request(worker, chunk, slot));
    TRY(receive(worker, previous, 1 - slot));
    if (chunk.part.size == 0) return CUDA_SUCCESS;
    previous = chunk;
  }
}

static CUresult copy_chunks(RingWorker *worker, void *task) {
  Copy *copy = task;
  return copy->direction == HYB_BUFFER_UPLOAD ? upload_chunks(worker, copy) : download_chunks(worker, copy);
}

static void work(RingWorker *worker, RingJob *job) {
  CUresult result = job->work(worker, job->task);
  CUresult waited = driver.cuStreamSynchronize(worker->stream);
  system_lock(&worker->ring->lock);
  if (job->result == CUDA_SUCCESS) job->result = result != CUDA_SUCCESS ? result : waited;
  system_unlock(&worker->ring->lock);
}

static void *help(void *argument) {
  RingWorker *worker = argument;
  Ring *ring = worker->ring;
  if (driver.cuCtxSetCurrent(ring->context) != CUDA_SUCCESS) return NULL;
  system_lock(&ring->lock);
  for (;;) {
    while (ring->job == NULL || ring->job->helpers_wanted == 0) system_wait(&ring->job_posted, &ring->lock);
    RingJob *job = ring->job;
    job->helpers_wanted--;
    ring->busy_helpers++;
    system_unlock(&ring->lock);
    work(worker, job);
    system_lock(&ring->lock);
    ring->busy_helpers--;
    system_wake_all(&ring->helper_left);
  }
}

/* What a failed attempt made stays for the next one. */
static CUresult add_worker(Ring *ring) {
  RingWorker *worker = &ring->workers[ring->worker_count];
  worker->ring = ring;
  worker->number = ring->worker_count;
  if (worker->slots == NULL) {
    void *slots = NULL;
    TRY(pool_allocate_pinned(&slots, 2 * COMPARE_REPORT_BYTES(RING_SLOT_BYTES), 0));
    worker->slots = slots;
  }
  if (worker->stream == NULL) TRY(driver.cuStreamCreate(&worker->stream, CU_STREAM_NON_BLOCKING));
  for (int slot = 0; slot < 2; slot++)
    if (worker->slot_copied[slot] == NULL)
      TRY(driver.cuEventCreate(&worker->slot_copied[slot], CU_EVENT_DISABLE_TIMING));
  if (ring->worker_count > 0 && !system_start_thread(help, worker)) return CUDA_ERROR_OUT_OF_MEMORY;
  ring->worker_count++;
  return CUDA_SUCCESS;
}

static CUresult run_job(Ring *ring, RingJob *job) {
  while (ring->worker_count <= job->helpers_wanted) {
    CUresult result = WITH_ROOM(add_worker(ring));
    if (result != CUDA_SUCCESS && ring->worker_count == 0) return result;
    if (result != CUDA_SUCCESS) break; /* fewer helpers are only slower */
  }
  system_lock(&ring->lock);
  ring->job = job;
  if (job->helpers_wanted > 0) system_wake_all(&ring->job_posted);
  system_unlock(&ring->lock);
  work(&ring->workers[0], job);
  system_lock(&ring->lock);
  ring->job = NULL;
  while (ring->busy_helpers > 0) system_wait(&ring->helper_left, &ring->lock);
  system_unlock(&ring->lock);
  return job->result;
}

CUresult ring_run(Ring *ring, int32_t threads, RingWork function, void *task) {
  RingJob job = {.work = function, .task = task, .helpers_wanted = threads - 1};
  system_lock(&ring->job_lock);
  CUresult result = run_job(ring, &job);
  system_unlock(&ring->job_lock);
  return result;
}

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
  if (value < least) return least;
  return value > most ? most : value;
}

int32_t ring_threads(int64_t bytes) {
  return (int32_t)clamp(bytes / (2 * RING_LEAST_BYTES), 1, settings()->copy_threads);
}

/* Several chunks per thread, so that its copying overlaps the GPU's. */
int64_t ring_chunk_bytes(int64_t bytes) {
  return clamp(bytes / ring_threads(bytes) / 4 / RING_LEAST_BYTES * RING_LEAST_BYTES, RING_LEAST_BYTES,
               RING_SLOT_BYTES);
}

CUresult ring_copy(Ring *ring, const Stretch *stretches, int64_t count, HybBufferFlags direction) {
  int64_t total = 0;
  for (int64_t i = 0; i < count; i++)
    if (takes(&stretches[i], direction)) total += stretches[i].size;
  if (total == 0) return CUDA_SUCCESS;
  Copy copy = {
      .stretch = stretches, .end = stretches + count, .chunk_bytes = ring_chunk_bytes(total), .direction = direction};
  return ring_run(ring, ring_threads(total), copy_chunks, &copy);
}

static CUresult copy_one(Ring *ring, const Stretch *stretch, HybBufferFlags direction) {
  if (stretch->size >= RING_LEAST_BYTES) return ring_copy(ring, stretch, 1, direction);
  if (direction == HYB_BUFFER_UPLOAD)
    TRY(driver.cuMemcpyHtoDAsync(driver_address(stretch->device), stretch->host, (size_t)stretch->size, NULL));
  else
    TRY(driver.cuMemcpyDtoHAsync(stretch->host, driver_address(stretch->device), (size_t)stretch->size, NULL));
  return driver.cuStreamSynchronize(NULL);
}

CUresult ring_await_queued_work(const Ring *ring) {
  return ring->meets_own_streams && !ring->meets_users_streams ? driver.cuStreamSynchronize(NULL)
                                                               : driver.cuCtxSynchronize();
}

CUresult ring_copy_one(Ring *ring, void *host, void *device, int64_t size, HybBufferFlags direction, const char *what) {
  TRY(ring_await_queued_work(ring));
  if (size == 0) return CUDA_SUCCESS;
  usage_add_copy(direction, size);
  Stretch stretch = {.host = host, .device = device, .size = size, .returns = STRETCH_COPIED, .is_uploaded = true};
  if (!settings()->is_observed) return copy_one(ring, &stretch, direction);
  Span span;
  span_begin(&span, "%s %s", direction == HYB_BUFFER_UPLOAD ? "upload" : "download", what);
  CUresult result = copy_one(ring, &stretch, direction);
  profile_copy(&span, direction, size);
  return result;
}
