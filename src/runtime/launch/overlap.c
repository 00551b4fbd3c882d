#include "launch/overlap.h"

#include "profile/spans.h"
#include "support/report.h"
#include "support/settings.h"

#include <inttypes.h>
#include <string.h>

/* Below this, the calls for each chunk cost more than overlapping saves. */
#define LEAST_BYTES (4 * MIB)

enum {
  BORDER = 4096, /* chunks start at its multiples, so that wide accesses stay aligned */
  COPIES = HYB_BUFFER_UPLOAD | HYB_BUFFER_DOWNLOAD,
};

static int64_t smaller(int64_t left, int64_t right) {
  return left < right ? left : right;
}

static Range clip(Range range, int64_t from, int64_t to) {
  if (from < range.from) from = range.from;
  to = smaller(to, range.to);
  return from < to ? (Range){(int32_t)from, (int32_t)to} : (Range){0, 0};
}

/* Small buffers travel with their neighbours, and pinned ones at the bus's speed already. */
static void choose_slices(Overlap *overlap, const Slices *all) {
  overlap->slices.count = 0;
  for (int32_t i = 0; i < all->count; i++) {
    Slice slice = all->items[i];
    if (slice.buffer->size < RING_LEAST_BYTES || (slice.flags & COPIES) == 0 || ring_is_pinned(slice.buffer)) continue;
    if (slice.is_filled) slice.flags &= ~HYB_BUFFER_UPLOAD;
    overlap->slices.items[overlap->slices.count++] = slice;
  }
}

int64_t overlap_bytes(const Overlap *overlap, HybBufferFlags direction) {
  int64_t bytes = 0;
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    const Slice *slice = &overlap->slices.items[i];
    if ((slice->flags & (int32_t)direction) != 0)
      bytes += range_length(clip(overlap->indices, 0, slice->length)) * slice->element_size;
  }
  return bytes;
}

bool overlap_plan(Overlap *overlap, const GpuLaunch *gpu) {
  const Launch *launch = gpu->launch;
  if (launch->slices.count == 0 || !settings()->overlaps || gpu_uses_state(launch)) return false;
  overlap->gpu = gpu;
  choose_slices(overlap, &launch->slices);
  int64_t longest = 0;
  int64_t iteration_bytes = 0;
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    const Slice *slice = &overlap->slices.items[i];
    if (slice->length > longest) longest = slice->length;
    iteration_bytes += slice->element_size;
  }
  overlap->indices = clip(launch->bounds.columns, 0, longest);
  int64_t bytes = overlap_bytes(overlap, (HybBufferFlags)COPIES);
  if (bytes < LEAST_BYTES) return false;
  overlap->threads = ring_threads(bytes);
  overlap->length = ring_chunk_bytes(bytes) / iteration_bytes / BORDER * BORDER;
  /* A kernel that computes much would run slower in chunks that together leave most of the GPU idle. */
  if (2 * overlap->length * overlap->threads < (int64_t)gpu->kernel->resident_blocks * gpu->kernel->own_threads)
    return false;
  overlap->next = overlap->indices.from / overlap->length * overlap->length;
  for (int32_t i = 0; i < overlap->slices.count; i++)
    overlap->slices.items[i].buffer->flags &= ~(COPIES | HYB_BUFFER_ZERO);
  return true;
}

/* A chunk's elements of one slice. */
typedef struct {
  uint8_t *host;
  uint8_t *pinned;
  CUdeviceptr device;
  size_t size;
  int32_t flags; /* none if the slice ends before the chunk */
} Piece;

static Piece piece_of(const Overlap *overlap, int32_t index, Range chunk, uint8_t *slot) {
  for (int32_t i = 0; i < index; i++) slot += overlap->length * overlap->slices.items[i].element_size;
  const Slice *slice = &overlap->slices.items[index];
  Range range = clip(chunk, 0, slice->length);
  int64_t offset = (int64_t)range.from * slice->element_size;
  int32_t flags = slice->is_filled ? slice->flags & ~HYB_BUFFER_ZERO : slice->flags;
  return (Piece){(uint8_t *)slice->buffer->host + offset, slot,
                 driver_address(slice->buffer->address) + (CUdeviceptr)offset,
                 (size_t)(range_length(range) * slice->element_size), range_length(range) > 0 ? flags : 0};
}

/* The first and the last chunk also run the indices that no slice has. */
static CUresult start_window(const Overlap *overlap, Range chunk, const Mailbox *mailbox, CUstream stream) {
  const Launch *launch = overlap->gpu->launch;
  Bounds window = launch->bounds;
  if (chunk.from > overlap->indices.from) window.columns.from = chunk.from;
  if (chunk.to < overlap->indices.to) window.columns.to = chunk.to;
  HybShape shape = gpu_loop_shape(overlap->gpu, &window);
  HybContext context = launch->context;
  context_set_shape(&context, &shape);
  mailbox_connect(mailbox, &context);
  context.window_from = window.columns.from;
  context.window_to = window.columns.to;
  return gpu_start(overlap->gpu, &context, stream);
}

static CUresult submit(const Overlap *overlap, const RingWorker *worker, const Mailbox *mailbox, Range chunk,
                       int slot) {
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    Piece piece = piece_of(overlap, i, chunk, ring_slot(worker, slot));
    if ((piece.flags & HYB_BUFFER_ZERO) != 0) TRY(driver.cuMemsetD8Async(piece.device, 0, piece.size, worker->stream));
    if ((piece.flags & HYB_BUFFER_UPLOAD) == 0) continue;
    memcpy(piece.pinned, piece.host, piece.size);
    TRY(driver.cuMemcpyHtoDAsync(piece.device, piece.pinned, piece.size, worker->stream));
  }
  TRY(start_window(overlap, chunk, mailbox, worker->stream));
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    Piece piece = piece_of(overlap, i, chunk, ring_slot(worker, slot));
    if ((piece.flags & HYB_BUFFER_DOWNLOAD) != 0)
      TRY(driver.cuMemcpyDtoHAsync(piece.pinned, piece.device, piece.size, worker->stream));
  }
  return driver.cuEventRecord(worker->slot_copied[slot], worker->stream);
}

static void store(const Overlap *overlap, Range chunk, uint8_t *slot) {
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    Piece piece = piece_of(overlap, i, chunk, slot);
    if ((piece.flags & HYB_BUFFER_DOWNLOAD) != 0) memcpy(piece.host, piece.pinned, piece.size);
  }
}

/* The GPU works on one slot while this thread empties and refills the other. */
static CUresult take_chunks(Overlap *overlap, const RingWorker *worker) {
  Mailbox mailbox = mailbox_part(&overlap->gpu->transfer.lane->mailbox, worker->number);
  Range previous = {0, 0};
  for (int slot = 0;; slot = 1 - slot) {
    int64_t from = atomic_fetch_add(&overlap->next, overlap->length);
    Range chunk = clip(overlap->indices, from, from + overlap->length);
    if (range_length(chunk) > 0) TRY(submit(overlap, worker, &mailbox, chunk, slot));
    if (range_length(previous) > 0) {
      TRY(driver.cuEventSynchronize(worker->slot_copied[1 - slot]));
      if (mailbox_has_fault(&mailbox)) return CUDA_SUCCESS;
      store(overlap, previous, ring_slot(worker, 1 - slot));
    }
    if (range_length(chunk) == 0) return CUDA_SUCCESS;
    previous = chunk;
  }
}

static CUresult work(RingWorker *worker, void *task) {
  Overlap *overlap = task;
  /* Tools select a kernel by its own thread's ranges. The launching thread is in this one already. */
  bool has_span = worker->number > 0 && settings()->is_observed;
  Span span;
  if (has_span) span_begin(&span, "%s", overlap->gpu->launch->entry->name);
  CUresult result = take_chunks(overlap, worker);
  if (has_span) span_end(&span, 0);
  /* If it ended early, the other threads start no more chunks either. */
  overlap->next = INT32_MAX;
  return result;
}

/* What an [Out] array has outside the loop's range never travels. */
static void clear_the_rest(const Overlap *overlap) {
  const int32_t out = HYB_BUFFER_ZERO | HYB_BUFFER_DOWNLOAD;
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    const Slice *slice = &overlap->slices.items[i];
    if ((slice->flags & out) != out) continue;
    Range range = clip(overlap->indices, 0, slice->length);
    int64_t end = (int64_t)range.to * slice->element_size;
    memset(slice->buffer->host, 0, (size_t)range.from * (size_t)slice->element_size);
    memset((uint8_t *)slice->buffer->host + end, 0, (size_t)(slice->buffer->size - end));
  }
}

CUresult overlap_run(Overlap *overlap) {
  const Transfer *transfer = &overlap->gpu->transfer;
  report_step("launching %s on CUDA (flat): in chunks of %" PRId64 " iterations, copied by %d threads",
              overlap->gpu->launch->entry->name, overlap->length, overlap->threads);
  clear_the_rest(overlap);
  TRY(driver.cuStreamSynchronize(transfer->stream));
  CUresult result = ring_run(&transfer->device->ring, overlap->threads, work, overlap);
  launch_mark_residents(overlap->gpu->launch);
  return result;
}
