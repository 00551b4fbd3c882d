#include "gpu/transfer.h"

#include "gpu/staging.h"
#include "support/report.h"
#include "support/settings.h"

#include <stdlib.h>

/* An empty buffer takes room too, for an address of its own. */
static int64_t padded(int64_t size) {
  return size == 0 ? STRETCH_ALIGNMENT : (size + STRETCH_ALIGNMENT - 1) / STRETCH_ALIGNMENT * STRETCH_ALIGNMENT;
}

static HybStatus take_block(Transfer *transfer, int64_t size, const char *subject, void **address) {
  TRY(pool_check(pool_take(&transfer->device->pool, size, &transfer->blocks), size, subject));
  *address = transfer->blocks->address;
  return HYB_OK;
}

HybStatus transfer_place(Transfer *transfer, const char *subject) {
  bool packs = !settings()->exact_allocations;
  int64_t packed_bytes = 0;
  for (int32_t i = 0; i < transfer->buffer_count; i++) {
    HybBuffer *buffer = &transfer->buffers[i];
    int64_t exact_size = buffer->size > 0 ? buffer->size : 1;
    if (packs && transfer_is_small(buffer))
      packed_bytes += padded(buffer->size);
    else if (buffer->resident == NULL)
      TRY(take_block(transfer, packs ? padded(buffer->size) : exact_size, subject, &buffer->address));
  }
  if (packed_bytes == 0) return HYB_OK;
  void *next = NULL;
  TRY(take_block(transfer, packed_bytes, subject, &next));
  for (int32_t i = 0; i < transfer->buffer_count; i++) {
    HybBuffer *buffer = &transfer->buffers[i];
    if (!transfer_is_small(buffer)) continue;
    buffer->address = next;
    next = (uint8_t *)next + padded(buffer->size);
  }
  return HYB_OK;
}

#define FOR_EACH_STRETCH(stretch, transfer)                                                                            \
  for (Stretch * (stretch) = (transfer)->stretches; (stretch) < (transfer)->stretches + (transfer)->stretch_count;     \
       (stretch)++)

/* From the first small stretch that returns in this way to the end of the last. They have one snapshot between them. */
static Stretch packed_span(const Transfer *transfer, StretchReturn returns) {
  Stretch span = {0};
  FOR_EACH_STRETCH(stretch, transfer) {
    if (!stretch->is_small || stretch->returns != returns) continue;
    if (span.size == 0) span = *stretch;
    span.size = stretch->device - span.device + padded(stretch->size);
  }
  return span;
}

static bool place_snapshots_on_device(Transfer *transfer, int64_t large_bytes, int64_t headroom) {
  Device *device = transfer->device;
  Stretch packed = packed_span(transfer, STRETCH_HOST_COMPARED);
  if (!compare_load(&device->ring.comparer)) return false;
  transfer->device_snapshots = pool_take_spare(&device->pool, packed.size + large_bytes, headroom);
  if (transfer->device_snapshots == NULL) return false;
  uint8_t *first = transfer->device_snapshots->address;
  uint8_t *next = first + packed.size;
  FOR_EACH_STRETCH(stretch, transfer) {
    if (stretch->returns != STRETCH_HOST_COMPARED) continue;
    stretch->returns = STRETCH_DEVICE_COMPARED;
    stretch->snapshot = stretch->is_small ? first + (stretch->device - packed.device) : next;
    if (!stretch->is_small) next += padded(stretch->size);
  }
  return true;
}

bool transfer_place_snapshots(Transfer *transfer, int64_t headroom) {
  int64_t bytes = 0;
  int64_t large_bytes = 0;
  FOR_EACH_STRETCH(stretch, transfer) {
    if (stretch->returns != STRETCH_HOST_COMPARED) continue;
    bytes += stretch->size;
    if (!stretch->is_small) large_bytes += padded(stretch->size);
  }
  if (bytes == 0) return true;
  /* Fewer bytes are compared sooner than the driver is called. A memory checker would mind the padding. */
  if (bytes >= RING_LEAST_BYTES && !settings()->exact_allocations &&
      place_snapshots_on_device(transfer, large_bytes, headroom))
    return true;
  uint8_t *next = transfer->host_snapshots = malloc((size_t)bytes);
  if (next == NULL) return false;
  FOR_EACH_STRETCH(stretch, transfer) {
    if (stretch->returns != STRETCH_HOST_COMPARED) continue;
    stretch->snapshot = next;
    next += stretch->size;
  }
  return true;
}

void transfer_end(Transfer *transfer) {
  if (transfer->stretches == NULL) return;
  if (transfer->device_snapshots != NULL) pool_return_spare(&transfer->device->pool, transfer->device_snapshots);
  free(transfer->host_snapshots);
  free(transfer->stretches);
  transfer->device_snapshots = NULL;
  transfer->host_snapshots = NULL;
  transfer->stretches = NULL;
  transfer->stretch_count = 0;
}

/* Small stretches that pass through the window together: those from `first` up to `end` that it carries. */
typedef struct {
  int32_t returns; /* the ways of StretchReturn that it carries; none for an upload */
  const Stretch *first;
  const Stretch *end;
  Stretch span;
} Batch;

static bool is_carried(const Batch *batch, const Stretch *stretch) {
  return stretch->is_small && (batch->returns == 0 ? stretch->is_uploaded : (batch->returns & stretch->returns) != 0);
}

static int64_t offset_in(const Batch *batch, const Stretch *stretch) {
  return stretch->device - batch->span.device;
}

/* Moves on to the stretches after the batch; false if none is left. */
static bool next_batch(const Transfer *transfer, Batch *batch) {
  batch->span.size = 0;
  for (batch->first = batch->end; batch->end < transfer->stretches + transfer->stretch_count; batch->end++) {
    const Stretch *stretch = batch->end;
    if (!is_carried(batch, stretch)) continue;
    if (batch->span.size == 0)
      batch->span = *stretch;
    else if (settings()->exact_allocations || offset_in(batch, stretch) + stretch->size > LANE_WINDOW_BYTES)
      break;
    batch->span.size = offset_in(batch, stretch) + stretch->size;
  }
  return batch->span.size > 0;
}

static CUresult take_snapshot(const Transfer *transfer, const Stretch *stretch) {
  if (stretch->returns != STRETCH_DEVICE_COMPARED) return CUDA_SUCCESS;
  return driver.cuMemcpyAsync(driver_address(stretch->snapshot), driver_address(stretch->device),
                              (size_t)padded(stretch->size), transfer->stream);
}

CUresult transfer_upload(const Transfer *transfer) {
  if (transfer->stretch_count == 0) return CUDA_SUCCESS;
  uint8_t *window = transfer->lane->window;
  Batch batch = {.end = transfer->stretches};
  for (bool window_is_busy = false; next_batch(transfer, &batch); window_is_busy = true) {
    if (window_is_busy) TRY(driver.cuStreamSynchronize(transfer->stream));
    for (const Stretch *stretch = batch.first; stretch < batch.end; stretch++)
      if (is_carried(&batch, stretch)) stretch_stage(stretch, window + offset_in(&batch, stretch));
    TRY(driver.cuMemcpyHtoDAsync(driver_address(batch.span.device), window, (size_t)batch.span.size, transfer->stream));
  }
  TRY(ring_copy(&transfer->device->ring, transfer->stretches, transfer->stretch_count, HYB_BUFFER_UPLOAD));
  if (transfer->device_snapshots == NULL) return CUDA_SUCCESS;
  FOR_EACH_STRETCH(stretch, transfer) {
    if (!stretch->is_small) TRY(take_snapshot(transfer, stretch));
  }
  Stretch packed = packed_span(transfer, STRETCH_DEVICE_COMPARED);
  return take_snapshot(transfer, &packed);
}

static CUresult download_batches(const Transfer *transfer, int32_t returns) {
  uint8_t *window = transfer->lane->window;
  Batch batch = {.returns = returns, .end = transfer->stretches};
  while (next_batch(transfer, &batch)) {
    TRY(stretch_request(&transfer->device->ring.comparer, &batch.span, window, transfer->stream));
    TRY(driver.cuStreamSynchronize(transfer->stream));
    for (const Stretch *stretch = batch.first; stretch < batch.end; stretch++)
      if (is_carried(&batch, stretch)) stretch_deliver(&batch.span, window, stretch);
  }
  return CUDA_SUCCESS;
}

CUresult transfer_download(const Transfer *transfer) {
  if (transfer->stretch_count == 0) return CUDA_SUCCESS;
  TRY(download_batches(transfer, STRETCH_COPIED | STRETCH_HOST_COMPARED));
  if (transfer->device_snapshots != NULL) TRY(download_batches(transfer, STRETCH_DEVICE_COMPARED));
  return ring_copy(&transfer->device->ring, transfer->stretches, transfer->stretch_count, HYB_BUFFER_DOWNLOAD);
}
