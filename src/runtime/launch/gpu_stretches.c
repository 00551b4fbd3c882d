#include "launch/gpu_stretches.h"

#include "support/report.h"

#include <stdlib.h>

/* The ranges of a footprint, each within the one before. */
enum { TOUCHED, WRITTEN, STORED, FILLED, RANGE_COUNT };

static int64_t align_down(int64_t offset) {
  return offset / STRETCH_ALIGNMENT * STRETCH_ALIGNMENT;
}

static int64_t align_up(int64_t offset) {
  return align_down(offset + STRETCH_ALIGNMENT - 1);
}

static ByteRange grown(ByteRange range, int64_t size) {
  if (range.from == range.to) return range;
  return (ByteRange){align_down(range.from), align_up(range.to) < size ? align_up(range.to) : size};
}

static ByteRange shrunk(ByteRange range, int64_t size) {
  return (ByteRange){align_up(range.from), range.to < size ? align_down(range.to) : size};
}

/* An empty range goes to the end of the one around it. */
static ByteRange within(ByteRange range, ByteRange outer) {
  return range.from < range.to ? range : (ByteRange){outer.to, outer.to};
}

static void add(GpuLaunch *gpu, const HybBuffer *buffer, ByteRange range, bool is_uploaded, StretchReturn returns) {
  if (range.from == range.to || (!is_uploaded && returns == STRETCH_STAYS)) return;
  gpu->transfer.stretches[gpu->transfer.stretch_count++] = (Stretch){.host = (uint8_t *)buffer->host + range.from,
                                                                     .device = (uint8_t *)buffer->address + range.from,
                                                                     .size = range.to - range.from,
                                                                     .returns = returns,
                                                                     .hints = launch_change_hints(gpu->launch, buffer),
                                                                     .is_uploaded = is_uploaded,
                                                                     .is_small = transfer_is_small(buffer)};
}

static void add_buffer(GpuLaunch *gpu, const HybBuffer *buffer, bool expects_no_fault) {
  bool is_uploaded = (buffer->flags & HYB_BUFFER_UPLOAD) != 0;
  bool comes_back = (buffer->flags & HYB_BUFFER_DOWNLOAD) != 0;
  if (comes_back && (buffer->flags & HYB_BUFFER_PRIVATE) != 0) {
    add(gpu, buffer, (ByteRange){0, buffer->size}, is_uploaded, STRETCH_COPIED);
    return;
  }
  Footprint footprint = slices_footprint(&gpu->launch->slices, buffer);
  const ByteRange none = {0, 0};
  bool has_proofs = comes_back && expects_no_fault;
  ByteRange ranges[RANGE_COUNT] = {grown(footprint.touched, buffer->size)};
  ranges[WRITTEN] = within(comes_back ? grown(footprint.written, buffer->size) : none, ranges[TOUCHED]);
  ranges[STORED] = within(has_proofs ? shrunk(footprint.stored, buffer->size) : none, ranges[WRITTEN]);
  ranges[FILLED] = within(has_proofs ? shrunk(footprint.filled, buffer->size) : none, ranges[STORED]);
  static const StretchReturn returns[] = {STRETCH_STAYS, STRETCH_HOST_COMPARED, STRETCH_COPIED};
  for (int i = TOUCHED; i < FILLED; i++)
    add(gpu, buffer, (ByteRange){ranges[i].from, ranges[i + 1].from}, is_uploaded, returns[i]);
  add(gpu, buffer, ranges[FILLED], false, STRETCH_COPIED);
  for (int i = FILLED - 1; i >= TOUCHED; i--)
    add(gpu, buffer, (ByteRange){ranges[i + 1].to, ranges[i].to}, is_uploaded, returns[i]);
  gpu->lacks_snapshots |= ranges[STORED].from < ranges[STORED].to;
}

HybStatus gpu_plan_stretches(GpuLaunch *gpu, bool expects_no_fault) {
  Transfer *transfer = &gpu->transfer;
  const HybDeviceProperties *device = &transfer->device->properties;
  size_t most =
      (size_t)transfer->buffer_count + (size_t)(2 * (RANGE_COUNT - 1)) * (size_t)gpu->launch->slices.footprint_count;
  transfer_end(transfer);
  gpu->lacks_snapshots = false;
  for (int32_t i = 0; i < transfer->buffer_count; i++) {
    if (transfer->buffers[i].resident != NULL) continue;
    if (transfer->stretches == NULL) transfer->stretches = malloc(most * sizeof(Stretch));
    if (transfer->stretches == NULL) return launch_lacks_memory(gpu->launch);
    add_buffer(gpu, &transfer->buffers[i], expects_no_fault);
  }
  /* The driver may allocate the threads' local memory as the kernel starts. */
  int64_t local_bytes =
      (int64_t)gpu->kernel->frame_bytes * device->max_threads_per_multiprocessor * device->multiprocessor_count;
  return transfer_place_snapshots(transfer, local_bytes) ? HYB_OK : launch_lacks_memory(gpu->launch);
}
