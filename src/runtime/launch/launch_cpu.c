#include "launch/launch_cpu.h"

#include "launch/heap.h"
#include "launch/trial.h"
#include "profile/profile.h"
#include "profile/usage.h"
#include "request/output.h"
#include "request/services.h"
#include "request/shape.h"
#include "support/changes.h"
#include "support/report.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

/* A memory checker knows no bounds within .NET's heap, and undoing a trial in place would undo other threads' writes.
 */
bool launch_is_in_place(const Launch *launch) {
  bool is_checked = settings()->exact_allocations && !launch->meets_polls;
  return !launch->request->satellite->is_cuda && !is_checked && !launch_is_trial(launch);
}

static bool comes_back(const HybBuffer *buffer) {
  return buffer->resident == NULL && (buffer->flags & HYB_BUFFER_DOWNLOAD) != 0;
}

static bool needs_temporary(const Launch *launch, const HybBuffer *buffer) {
  return buffer->resident == NULL && buffer->size > 0 && !launch_is_in_place(launch) &&
         (settings()->exact_allocations || comes_back(buffer));
}

static void free_temporaries(const Launch *launch, int32_t count) {
  for (int32_t i = 0; i < count; i++)
    if (needs_temporary(launch, &launch->request->buffers[i])) system_free_aligned(launch->request->buffers[i].address);
}

static HybStatus place_buffers(const Launch *launch) {
  const HybLaunch *request = launch->request;
  bool is_in_place = launch_is_in_place(launch);
  for (int32_t i = 0; i < request->buffer_count; i++) {
    HybBuffer *buffer = &request->buffers[i];
    if (buffer->resident != NULL) continue;
    /* An empty buffer's own description has an address that no other buffer has. */
    buffer->address = buffer->size > 0 ? buffer->host : buffer;
    if (is_in_place || !needs_temporary(launch, buffer)) continue;
    buffer->address = system_allocate_aligned(CHANGES_LINE_BYTES, (size_t)buffer->size);
    if (buffer->address != NULL) continue;
    free_temporaries(launch, i);
    return launch_lacks_memory(launch);
  }
  return HYB_OK;
}

/* The part of a temporary that is compared with a snapshot afterwards. */
static ByteRange compared_range(const Launch *launch, const HybBuffer *buffer) {
  return comes_back(buffer) ? slices_footprint(&launch->slices, buffer).written : (ByteRange){0, 0};
}

static void fill_temporaries(const Launch *launch, uint8_t *snapshot) {
  for (int32_t i = 0; i < launch->request->buffer_count; i++) {
    const HybBuffer *buffer = &launch->request->buffers[i];
    if (!needs_temporary(launch, buffer)) continue;
    ByteRange range = compared_range(launch, buffer);
    memcpy(buffer->address, buffer->host, (size_t)buffer->size);
    memcpy(snapshot, (uint8_t *)buffer->address + range.from, (size_t)(range.to - range.from));
    snapshot += range.to - range.from;
  }
}

static void store_changes(const Launch *launch, const uint8_t *snapshot) {
  for (int32_t i = 0; i < launch->request->buffer_count; i++) {
    const HybBuffer *buffer = &launch->request->buffers[i];
    if (!needs_temporary(launch, buffer)) continue;
    ByteRange range = compared_range(launch, buffer);
    changes_merge((uint8_t *)buffer->host + range.from, (uint8_t *)buffer->address + range.from, snapshot,
                  range.to - range.from, launch_change_hints(launch, buffer));
    snapshot += range.to - range.from;
  }
}

static void run_kernel(Launch *launch) {
  HybLaunchState state = {0};
  launch->context.state = &state;
  bool is_timed = settings()->is_timed || usage_is_measured();
  double start = is_timed ? system_milliseconds() : 0;
  launch->request->satellite->cpu_kernels[launch->request->entry_point](&launch->context, launch->arguments);
  double milliseconds = is_timed ? system_milliseconds() - start : 0;
  if (is_timed) usage_add_kernel(milliseconds);
  if (settings()->is_timed) {
    span_add_kernel(launch->entry->name, milliseconds);
    profile_kernel(milliseconds, 0, false);
  }
  launch->context.state = NULL;
  heap_finish_on_cpu(launch, state.heap_blocks);
  system_flush_output(); /* as on a GPU, what an intrinsic printf wrote is out when the launch returns */
  output_measure(launch, &state);
  launch_mark_residents(launch);
}

static HybStatus run_on_temporaries(Launch *launch) {
  int64_t size = 0;
  for (int32_t i = 0; i < launch->request->buffer_count; i++) {
    ByteRange range = compared_range(launch, &launch->request->buffers[i]);
    size += range.to - range.from;
  }
  uint8_t *snapshots = malloc((size_t)size + 1);
  if (snapshots == NULL) return launch_lacks_memory(launch);
  fill_temporaries(launch, snapshots);
  run_kernel(launch);
  if (!trial_is_undone(launch)) store_changes(launch, snapshots);
  free(snapshots);
  return HYB_OK;
}

HybStatus launch_on_cpu(Launch *launch) {
  const HybLaunch *request = launch->request;
  const HybDeviceProperties *limits = device_stand_in();
  HybContext *context = &launch->context;
  HybShape shape;
  HybShape fallback = shape_cpu_default(request->satellite);
  TRY(shape_resolve(request, &fallback, limits, limits->shared_memory_per_block_opt_in, &shape));
  if (context->grid_sync) TRY(shape_check_grid_sync(request, &shape, MOST_STACKS / shape_block_threads(&shape)));
  if (launch->entry->mode == HYB_MODE_BLOCKS) slices_check_outputs(request, launch->entry, &shape);
  if (launch_needs(launch, HYB_NEEDS_OUTPUT)) TRY(output_take_on_cpu(launch));
  TRY(launch_place_residents(launch, NULL));
  TRY(place_buffers(launch));
  launch_relocate(launch);
  context->fault = &launch->result->fault;
  context->heap_size = (uint64_t)(settings()->heap_bytes != 0 ? settings()->heap_bytes : limits->total_global_memory);
  launch_set_shape(launch, &shape);
  if (launch_is_in_place(launch)) {
    run_kernel(launch);
    return HYB_OK;
  }
  HybStatus status = run_on_temporaries(launch);
  free_temporaries(launch, request->buffer_count);
  return status;
}
