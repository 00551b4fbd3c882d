#include "gpu/transfer.h"

#include "support/report.h"
#include "support/settings.h"

#include <string.h>

enum { ALIGNMENT = 256 };

static bool is_small(const HybBuffer *buffer) {
  return buffer->resident == NULL && buffer->size < RING_LEAST_BYTES;
}

/* An empty buffer takes room too, for an address of its own. */
static int64_t packed_size(const HybBuffer *buffer) {
  return buffer->size == 0 ? ALIGNMENT : (buffer->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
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
    if (packs && is_small(buffer))
      packed_bytes += packed_size(buffer);
    else if (buffer->resident == NULL)
      TRY(take_block(transfer, buffer->size > 0 ? buffer->size : 1, subject, &buffer->address));
  }
  if (packed_bytes == 0) return HYB_OK;
  void *next = NULL;
  TRY(take_block(transfer, packed_bytes, subject, &next));
  for (int32_t i = 0; i < transfer->buffer_count; i++) {
    HybBuffer *buffer = &transfer->buffers[i];
    if (!is_small(buffer)) continue;
    buffer->address = next;
    next = (uint8_t *)next + packed_size(buffer);
  }
  return HYB_OK;
}

/* Packed buffers that one copy carries: those from `first` up to `end` that have one of `flags`. */
typedef struct {
  int32_t flags;
  int32_t first;
  int32_t end;
  CUdeviceptr address;
  size_t size;
} Batch;

static bool is_carried(const Batch *batch, const HybBuffer *buffer) {
  return is_small(buffer) && buffer->size > 0 && (buffer->flags & batch->flags) != 0;
}

static size_t offset_in(const Batch *batch, const HybBuffer *buffer) {
  return (size_t)(driver_address(buffer->address) - batch->address);
}

/* Moves on to the buffers after the batch; false if none is left. */
static bool next_batch(const Transfer *transfer, Batch *batch) {
  batch->size = 0;
  for (batch->first = batch->end; batch->end < transfer->buffer_count; batch->end++) {
    const HybBuffer *buffer = &transfer->buffers[batch->end];
    if (!is_carried(batch, buffer)) continue;
    if (batch->size == 0)
      batch->address = driver_address(buffer->address);
    else if (settings()->exact_allocations || offset_in(batch, buffer) + (size_t)buffer->size > LANE_WINDOW_BYTES)
      break;
    batch->size = offset_in(batch, buffer) + (size_t)buffer->size;
  }
  return batch->size > 0;
}

static void gather(const Transfer *transfer, const Batch *batch) {
  for (int32_t i = batch->first; i < batch->end; i++) {
    const HybBuffer *buffer = &transfer->buffers[i];
    if (!is_carried(batch, buffer)) continue;
    uint8_t *place = transfer->lane->window + offset_in(batch, buffer);
    if ((buffer->flags & HYB_BUFFER_ZERO) != 0)
      memset(place, 0, (size_t)buffer->size);
    else
      memcpy(place, buffer->host, (size_t)buffer->size);
  }
}

static void scatter(const Transfer *transfer, const Batch *batch) {
  for (int32_t i = batch->first; i < batch->end; i++) {
    const HybBuffer *buffer = &transfer->buffers[i];
    if (is_carried(batch, buffer))
      memcpy(buffer->host, transfer->lane->window + offset_in(batch, buffer), (size_t)buffer->size);
  }
}

CUresult transfer_upload(const Transfer *transfer) {
  Batch batch = {.flags = HYB_BUFFER_UPLOAD | HYB_BUFFER_ZERO};
  for (bool window_is_busy = false; next_batch(transfer, &batch); window_is_busy = true) {
    if (window_is_busy) TRY(driver.cuStreamSynchronize(transfer->stream));
    gather(transfer, &batch);
    TRY(driver.cuMemcpyHtoDAsync(batch.address, transfer->lane->window, batch.size, transfer->stream));
  }
  for (int32_t i = 0; i < transfer->buffer_count; i++) {
    const HybBuffer *buffer = &transfer->buffers[i];
    if (ring_takes(buffer, HYB_BUFFER_ZERO))
      TRY(driver.cuMemsetD8Async(driver_address(buffer->address), 0, (size_t)buffer->size, transfer->stream));
  }
  return ring_copy(&transfer->device->ring, transfer->buffers, transfer->buffer_count, HYB_BUFFER_UPLOAD);
}

CUresult transfer_download(const Transfer *transfer) {
  Batch batch = {.flags = HYB_BUFFER_DOWNLOAD};
  while (next_batch(transfer, &batch)) {
    TRY(driver.cuMemcpyDtoHAsync(transfer->lane->window, batch.address, batch.size, transfer->stream));
    TRY(driver.cuStreamSynchronize(transfer->stream));
    scatter(transfer, &batch);
  }
  return ring_copy(&transfer->device->ring, transfer->buffers, transfer->buffer_count, HYB_BUFFER_DOWNLOAD);
}
