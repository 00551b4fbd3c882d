/* gpu_stretches.c: from what the build proves of each buffer to the stretches of it that travel. */
#include "launch/gpu_launch.h"
#include "support/report.h"

#include <stdlib.h>

/* What a filled and a written range cut a buffer into, beyond one. */
enum { MOST_CUTS = 4 };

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
                                                                     .unit = slices_footprint(&gpu->launch->slices, buffer).unit,
                                                                     .is_uploaded = is_uploaded,
                                                                     .is_small = transfer_is_small(buffer)};
}

static void add_buffer(GpuLaunch *gpu, const HybBuffer *buffer, bool skips_filled) {
  bool is_uploaded = (buffer->flags & HYB_BUFFER_UPLOAD) != 0;
  bool comes_back = (buffer->flags & HYB_BUFFER_DOWNLOAD) != 0;
  if (comes_back && (buffer->flags & HYB_BUFFER_PRIVATE) != 0) {
    add(gpu, buffer, (ByteRange){0, buffer->size}, is_uploaded, STRETCH_COPIED);
    return;
  }
  Footprint footprint = slices_footprint(&gpu->launch->slices, buffer);
  const ByteRange none = {0, 0};
  ByteRange touched = grown(footprint.touched, buffer->size);
  ByteRange written = within(comes_back ? grown(footprint.written, buffer->size) : none, touched);
  ByteRange filled = within(comes_back && skips_filled ? shrunk(footprint.filled, buffer->size) : none, written);
  add(gpu, buffer, (ByteRange){touched.from, written.from}, is_uploaded, STRETCH_STAYS);
  add(gpu, buffer, (ByteRange){written.from, filled.from}, true, STRETCH_HOST_COMPARED);
  add(gpu, buffer, filled, false, STRETCH_COPIED);
  add(gpu, buffer, (ByteRange){filled.to, written.to}, true, STRETCH_HOST_COMPARED);
  add(gpu, buffer, (ByteRange){written.to, touched.to}, is_uploaded, STRETCH_STAYS);
  gpu->has_skipped_uploads |= filled.from < filled.to;
}

HybStatus gpu_plan_stretches(GpuLaunch *gpu, bool skips_filled) {
  Transfer *transfer = &gpu->transfer;
  const HybDeviceProperties *device = &transfer->device->properties;
  size_t most = (size_t)transfer->buffer_count + MOST_CUTS * (size_t)gpu->launch->slices.footprint_count;
  transfer_end(transfer);
  gpu->has_skipped_uploads = false;
  for (int32_t i = 0; i < transfer->buffer_count; i++) {
    if (transfer->buffers[i].resident != NULL) continue;
    if (transfer->stretches == NULL) transfer->stretches = malloc(most * sizeof(Stretch));
    if (transfer->stretches == NULL) return launch_lacks_memory(gpu->launch);
    add_buffer(gpu, &transfer->buffers[i], skips_filled);
  }
  /* The driver may allocate the threads' local memory as the kernel starts. */
  int64_t local_bytes =
      (int64_t)gpu->kernel->frame_bytes * device->max_threads_per_multiprocessor * device->multiprocessor_count;
  return transfer_place_snapshots(transfer, local_bytes) ? HYB_OK : launch_lacks_memory(gpu->launch);
}
