#include "launch/overlap.h"

#include "gpu/staging.h"
#include "launch/gpu_shape.h"
#include "launch/trial.h"
#include "profile/spans.h"
#include "support/report.h"
#include "support/settings.h"

#include <inttypes.h>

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
    if (!transfer_is_small(slice.buffer) && (slice.flags & HYB_BUFFER_UPLOAD) != 0 &&
        !ring_is_pinned(slice.buffer->host, slice.buffer->size))
      overlap->slices.items[overlap->slices.count++] = slice;
  }
}

/* A chunk that faults must run again with its filled slices uploaded, and so may have changed nothing else. */
static bool can_repeat_chunks(const Overlap *overlap) {
  const Launch *launch = overlap->gpu->launch;
  int32_t others = 0;
  for (int32_t i = 0; i < launch->request->buffer_count; i++)
    others += (launch->request->buffers[i].flags & HYB_BUFFER_WRITTEN) != 0;
  for (int32_t i = 0; i < overlap->slices.count; i++)
    others -= (overlap->slices.items[i].flags & HYB_BUFFER_WRITTEN) != 0;
  return others == 0 && trial_is_free(launch);
}

static StretchReturn return_of(const Slice *slice, bool skips_filled) {
  if ((slice->flags & HYB_BUFFER_DOWNLOAD) == 0) return STRETCH_STAYS;
  return slice->is_filled && skips_filled ? STRETCH_COPIED : STRETCH_HOST_COMPARED;
}

/* In a slot, for each iteration. A compared slice comes down beside its upload, which serves as its snapshot. */
static int64_t room_of(const Slice *slice, bool skips_filled) {
  return (int64_t)slice->element_size * (return_of(slice, skips_filled) == STRETCH_HOST_COMPARED ? 2 : 1);
}

int64_t overlap_bytes(const Overlap *overlap, HybBufferFlags direction) {
  int64_t bytes = 0;
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    const Slice *slice = &overlap->slices.items[i];
    int32_t flags = return_of(slice, overlap->skips_filled) == STRETCH_COPIED ? HYB_BUFFER_DOWNLOAD : slice->flags;
    if ((flags & (int32_t)direction) != 0)
      bytes += range_length(clip(overlap->indices, 0, slice->length)) * slice->element_size;
  }
  return bytes;
}

bool overlap_plan(Overlap *overlap, const GpuLaunch *gpu) {
  const Launch *launch = gpu->launch;
  if (launch->slices.count == 0 || !settings()->overlaps || gpu_uses_state(launch)) return false;
  overlap->gpu = gpu;
  choose_slices(overlap, &launch->slices);
  overlap->skips_filled = can_repeat_chunks(overlap);
  int64_t longest = 0;
  int64_t iteration_bytes = 0;
  int64_t room = 0;
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    const Slice *slice = &overlap->slices.items[i];
    if (slice->length > longest) longest = slice->length;
    iteration_bytes += slice->element_size;
    room += room_of(slice, overlap->skips_filled);
  }
  overlap->indices = clip(launch->bounds.columns, 0, longest);
  int64_t bytes = overlap_bytes(overlap, (HybBufferFlags)COPIES);
  if (bytes < LEAST_BYTES) return false;
  overlap->threads = ring_threads(bytes);
  overlap->length = smaller(ring_chunk_bytes(bytes) / iteration_bytes, RING_SLOT_BYTES / room) / BORDER * BORDER;
  /* A kernel that computes much would run slower in chunks that together leave most of the GPU idle. */
  if (2 * overlap->length * overlap->threads < (int64_t)gpu->kernel->resident_blocks * gpu->kernel->own_threads)
    return false;
  overlap->next = overlap->indices.from / overlap->length * overlap->length;
  for (int32_t i = 0; i < overlap->slices.count; i++) overlap->slices.items[i].buffer->flags &= ~COPIES;
  return true;
}

/* A chunk's elements of one slice. */
typedef struct {
  Stretch stretch; /* of size 0 if the slice ends before the chunk */
  uint8_t *up;     /* where it passes through the slot each way */
  uint8_t *down;
} Piece;

/* A chunk on its way through a slot. */
typedef struct {
  Range indices;
  int slot;
  bool skips_filled; /* if it differs from the plan, the chunk needs both slots */
} Chunk;

static Piece piece_of(const Overlap *overlap, const RingWorker *worker, Chunk chunk, int32_t index) {
  uint8_t *up = ring_slot(worker, chunk.slot);
  for (int32_t i = 0; i < index; i++) up += overlap->length * room_of(&overlap->slices.items[i], chunk.skips_filled);
  const Slice *slice = &overlap->slices.items[index];
  Range range = clip(chunk.indices, 0, slice->length);
  int64_t offset = (int64_t)range.from * slice->element_size;
  StretchReturn returns = return_of(slice, chunk.skips_filled);
  Stretch stretch = {.host = (uint8_t *)slice->buffer->host + offset,
                     .device = (uint8_t *)slice->buffer->address + offset,
                     .snapshot = up,
                     .size = range_length(range) * slice->element_size,
                     .returns = range_length(range) > 0 ? returns : STRETCH_STAYS,
                     .hints = launch_change_hints(overlap->gpu->launch, slice->buffer),
                     .is_uploaded = range_length(range) > 0 && returns != STRETCH_COPIED};
  return (Piece){stretch, up, up + overlap->length * (room_of(slice, chunk.skips_filled) - slice->element_size)};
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

static CUresult submit(const Overlap *overlap, const RingWorker *worker, const Mailbox *mailbox, Chunk chunk) {
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    Piece piece = piece_of(overlap, worker, chunk, i);
    if (!piece.stretch.is_uploaded) continue;
    stretch_stage(&piece.stretch, piece.up);
    TRY(driver.cuMemcpyHtoDAsync(driver_address(piece.stretch.device), piece.up, (size_t)piece.stretch.size,
                                 worker->stream));
  }
  TRY(start_window(overlap, chunk.indices, mailbox, worker->stream));
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    Piece piece = piece_of(overlap, worker, chunk, i);
    if (piece.stretch.returns != STRETCH_STAYS) TRY(stretch_request(NULL, &piece.stretch, piece.down, worker->stream));
  }
  return driver.cuEventRecord(worker->slot_copied[chunk.slot], worker->stream);
}

static void store(const Overlap *overlap, const RingWorker *worker, Chunk chunk) {
  for (int32_t i = 0; i < overlap->slices.count; i++) {
    Piece piece = piece_of(overlap, worker, chunk, i);
    if (piece.stretch.returns != STRETCH_STAYS) stretch_deliver(&piece.stretch, piece.down, &piece.stretch);
  }
}

static bool has_skipped_uploads(const Overlap *overlap) {
  for (int32_t i = 0; i < overlap->slices.count; i++)
    if (return_of(&overlap->slices.items[i], overlap->skips_filled) == STRETCH_COPIED) return true;
  return false;
}

/* For each of the chunks in flight, since any may be the one that faulted. */
static CUresult store_after_fault(const Overlap *overlap, const RingWorker *worker, const Mailbox *mailbox,
                                  Chunk chunk) {
  if (range_length(chunk.indices) == 0) return CUDA_SUCCESS;
  TRY(driver.cuStreamSynchronize(worker->stream));
  if (has_skipped_uploads(overlap)) {
    chunk = (Chunk){.indices = chunk.indices};
    TRY(submit(overlap, worker, mailbox, chunk));
    TRY(driver.cuStreamSynchronize(worker->stream));
  }
  store(overlap, worker, chunk);
  return CUDA_SUCCESS;
}

/* The GPU works on one slot while this thread empties and refills the other. */
static CUresult take_chunks(Overlap *overlap, const RingWorker *worker) {
  Mailbox mailbox = mailbox_part(&overlap->gpu->transfer.lane->mailbox, worker->number);
  Chunk previous = {0};
  for (int slot = 0;; slot = 1 - slot) {
    int64_t from = atomic_fetch_add(&overlap->next, overlap->length);
    Chunk chunk = {clip(overlap->indices, from, from + overlap->length), slot, overlap->skips_filled};
    if (range_length(chunk.indices) > 0 && launch_must_stop(overlap->gpu->launch)) {
      overlap->is_stopped = true;
      chunk.indices = (Range){0, 0};
    }
    if (range_length(chunk.indices) > 0) TRY(submit(overlap, worker, &mailbox, chunk));
    if (range_length(previous.indices) > 0) {
      TRY(driver.cuEventSynchronize(worker->slot_copied[previous.slot]));
      if (mailbox_has_fault(&mailbox)) {
        overlap->next = INT32_MAX;
        TRY(store_after_fault(overlap, worker, &mailbox, previous));
        return store_after_fault(overlap, worker, &mailbox, chunk);
      }
      store(overlap, worker, previous);
    }
    if (range_length(chunk.indices) == 0) return CUDA_SUCCESS;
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

CUresult overlap_run(Overlap *overlap) {
  const Transfer *transfer = &overlap->gpu->transfer;
  report_step("launching %s on CUDA (flat): in chunks of %" PRId64 " iterations, copied by %d threads",
              overlap->gpu->launch->entry->name, overlap->length, overlap->threads);
  TRY(driver.cuStreamSynchronize(transfer->stream));
  overlap->is_stopped = false;
  CUresult result = ring_run(&transfer->device->ring, overlap->threads, work, overlap);
  if (overlap->is_stopped) overlap->gpu->launch->result->fault = STOPPED;
  launch_mark_residents(overlap->gpu->launch);
  return result;
}
