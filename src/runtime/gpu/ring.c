#include "gpu/ring.h"

#include "profile/profile.h"
#include "support/report.h"

#include <string.h>

struct RingJob {
  RingWork work;
  void *task;
  int32_t helpers_wanted;
  CUresult result;
};

typedef struct {
  const HybBuffer *buffer; /* the next chunk starts at `offset` in it */
  const HybBuffer *end;
  int64_t offset;
  int64_t chunk_bytes;
  HybBufferFlags direction;
} Copy;

typedef struct {
  uint8_t *host;
  CUdeviceptr device;
  size_t size; /* 0 for no chunk */
  bool direct; /* the driver knows the host memory, so it needs no slot */
} Chunk;

void ring_initialize(Ring *ring, CUcontext context) {
  *ring = (Ring){.context = context,
                 .job_lock = LOCK_INITIALIZER,
                 .lock = LOCK_INITIALIZER,
                 .job_posted = CONDITION_INITIALIZER,
                 .helper_left = CONDITION_INITIALIZER};
}

bool ring_is_pinned(const HybBuffer *buffer) {
  return driver_knows(buffer->host) && driver_knows((uint8_t *)buffer->host + buffer->size - 1);
}

static Chunk next_chunk(Ring *ring, Copy *copy) {
  Chunk chunk = {0};
  system_lock(&ring->lock);
  while (copy->buffer < copy->end &&
         (!ring_takes(copy->buffer, copy->direction) || copy->offset == copy->buffer->size)) {
    copy->buffer++;
    copy->offset = 0;
  }
  if (copy->buffer < copy->end) {
    int64_t left = copy->buffer->size - copy->offset;
    chunk.host = (uint8_t *)copy->buffer->host + copy->offset;
    chunk.device = driver_address(copy->buffer->address) + (CUdeviceptr)copy->offset;
    chunk.direct = copy->offset == 0 && ring_is_pinned(copy->buffer);
    chunk.size = (size_t)(chunk.direct || left < copy->chunk_bytes ? left : copy->chunk_bytes);
    copy->offset += (int64_t)chunk.size;
  }
  system_unlock(&ring->lock);
  return chunk;
}

static CUresult send(RingWorker *worker, Chunk chunk, int slot) {
  if (chunk.direct) return driver.cuMemcpyAsync(chunk.device, driver_address(chunk.host), chunk.size, worker->stream);
  uint8_t *pinned = ring_slot(worker, slot);
  TRY(driver.cuEventSynchronize(worker->slot_copied[slot]));
  memcpy(pinned, chunk.host, chunk.size);
  TRY(driver.cuMemcpyHtoDAsync(chunk.device, pinned, chunk.size, worker->stream));
  return driver.cuEventRecord(worker->slot_copied[slot], worker->stream);
}

static CUresult upload_chunks(RingWorker *worker, Copy *copy) {
  for (int slot = 0;; slot = 1 - slot) {
    Chunk chunk = next_chunk(worker->ring, copy);
    if (chunk.size == 0) return CUDA_SUCCESS;
    TRY(send(worker, chunk, slot));
  }
}

static CUresult request(RingWorker *worker, Chunk chunk, int slot) {
  if (chunk.size == 0) return CUDA_SUCCESS;
  if (chunk.direct) return driver.cuMemcpyAsync(driver_address(chunk.host), chunk.device, chunk.size, worker->stream);
  TRY(driver.cuMemcpyDtoHAsync(ring_slot(worker, slot), chunk.device, chunk.size, worker->stream));
  return driver.cuEventRecord(worker->slot_copied[slot], worker->stream);
}

static CUresult receive(RingWorker *worker, Chunk chunk, int slot) {
  if (chunk.size == 0 || chunk.direct) return CUDA_SUCCESS;
  TRY(driver.cuEventSynchronize(worker->slot_copied[slot]));
  memcpy(chunk.host, ring_slot(worker, slot), chunk.size);
  return CUDA_SUCCESS;
}

/* The GPU fills one slot while this thread empties the other. */
static CUresult download_chunks(RingWorker *worker, Copy *copy) {
  Chunk previous = {0};
  for (int slot = 0;; slot = 1 - slot) {
    Chunk chunk = next_chunk(worker->ring, copy);
    TRY(request(worker, chunk, slot));
    TRY(receive(worker, previous, 1 - slot));
    if (chunk.size == 0) return CUDA_SUCCESS;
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
    TRY(driver.cuMemHostAlloc(&slots, 2 * RING_SLOT_BYTES, 0));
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
    CUresult result = add_worker(ring);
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

CUresult ring_copy(Ring *ring, const HybBuffer *buffers, int32_t count, HybBufferFlags direction) {
  int64_t total = 0;
  for (int32_t i = 0; i < count; i++)
    if (ring_takes(&buffers[i], direction)) total += buffers[i].size;
  if (total == 0) return CUDA_SUCCESS;
  Copy copy = {
      .buffer = buffers, .end = buffers + count, .chunk_bytes = ring_chunk_bytes(total), .direction = direction};
  return ring_run(ring, ring_threads(total), copy_chunks, &copy);
}

static CUresult copy_one(Ring *ring, const HybBuffer *buffer, HybBufferFlags direction) {
  if (ring_takes(buffer, direction)) return ring_copy(ring, buffer, 1, direction);
  if (direction == HYB_BUFFER_UPLOAD)
    TRY(driver.cuMemcpyHtoDAsync(driver_address(buffer->address), buffer->host, (size_t)buffer->size, NULL));
  else
    TRY(driver.cuMemcpyDtoHAsync(buffer->host, driver_address(buffer->address), (size_t)buffer->size, NULL));
  return driver.cuStreamSynchronize(NULL);
}

CUresult ring_copy_one(Ring *ring, void *host, void *device, int64_t size, HybBufferFlags direction, const char *what) {
  TRY(driver.cuCtxSynchronize());
  if (size == 0) return CUDA_SUCCESS;
  HybBuffer buffer = {.host = host, .size = size, .address = device, .flags = (int32_t)direction};
  if (!settings()->is_observed) return copy_one(ring, &buffer, direction);
  Span span;
  span_begin(&span, "%s %s", direction == HYB_BUFFER_UPLOAD ? "upload" : "download", what);
  CUresult result = copy_one(ring, &buffer, direction);
  profile_copy(&span, direction, size);
  return result;
}
