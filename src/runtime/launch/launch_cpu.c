/* launch_cpu.c: a launch on a CPU flavor. */
#include "launch/launch.h"
#include "profile/profile.h"
#include "request/output.h"
#include "request/services.h"
#include "request/shape.h"
#include "support/report.h"
#include "support/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* On a GPU such changes never reach the host, and all flavors must agree. */
static bool discards_changes(const HybBuffer *buffer) {
  return (buffer->flags & HYB_BUFFER_DOWNLOAD) == 0 && (buffer->flags & (HYB_BUFFER_WRITTEN | HYB_BUFFER_ZERO)) != 0;
}

/* A memory checker knows no bounds within .NET's heap. */
static bool needs_temporary(const HybBuffer *buffer) {
  return buffer->resident == NULL && buffer->size > 0 && (discards_changes(buffer) || settings()->exact_allocations);
}

static void free_temporaries(const HybLaunch *request, int32_t count) {
  for (int32_t i = 0; i < count; i++)
    if (needs_temporary(&request->buffers[i])) free(request->buffers[i].address);
}

static HybStatus place_buffers(const Launch *launch) {
  const HybLaunch *request = launch->request;
  for (int32_t i = 0; i < request->buffer_count; i++) {
    HybBuffer *buffer = &request->buffers[i];
    if (buffer->resident != NULL) continue;
    /* An empty buffer's own description has an address that no other buffer has. */
    buffer->address = buffer->size > 0 ? buffer->host : buffer;
    if (!needs_temporary(buffer)) continue;
    if (posix_memalign(&buffer->address, 64, (size_t)buffer->size) == 0) continue;
    free_temporaries(request, i);
    return FAIL(HYB_ERROR_MEMORY, "out of host memory: %s needs a copy of %" PRId64 " bytes", launch->entry->name,
                buffer->size);
  }
  return HYB_OK;
}

static void fill_buffers(const HybLaunch *request) {
  for (int32_t i = 0; i < request->buffer_count; i++) {
    const HybBuffer *buffer = &request->buffers[i];
    if (buffer->resident != NULL) continue;
    if ((buffer->flags & HYB_BUFFER_ZERO) != 0)
      memset(buffer->address, 0, (size_t)buffer->size);
    else if (needs_temporary(buffer) && (buffer->flags & HYB_BUFFER_UPLOAD) != 0)
      memcpy(buffer->address, buffer->host, (size_t)buffer->size);
  }
}

static void copy_back(const HybLaunch *request) {
  for (int32_t i = 0; i < request->buffer_count; i++) {
    const HybBuffer *buffer = &request->buffers[i];
    /* What has not changed may be in a read-only page. */
    if (needs_temporary(buffer) && (buffer->flags & HYB_BUFFER_DOWNLOAD) != 0 &&
        memcmp(buffer->host, buffer->address, (size_t)buffer->size) != 0)
      memcpy(buffer->host, buffer->address, (size_t)buffer->size);
  }
}

static void run_kernel(Launch *launch) {
  double start = settings()->is_timed ? system_milliseconds() : 0;
  launch->request->satellite->cpu_kernels[launch->request->entry_point](&launch->context, launch->arguments);
  if (!settings()->is_timed) return;
  double milliseconds = system_milliseconds() - start;
  span_add_kernel(launch->entry->name, milliseconds);
  profile_kernel(milliseconds, 0, false);
}

HybStatus launch_on_cpu(Launch *launch) {
  const HybLaunch *request = launch->request;
  const HybDeviceProperties *limits = device_stand_in();
  HybContext *context = &launch->context;
  HybShape shape;
  TRY(shape_resolve(request, shape_cpu_default(request->satellite), limits, limits->shared_memory_per_block_opt_in,
                    &shape));
  if (context->grid_sync) TRY(shape_check_grid_sync(request, &shape, MOST_STACKS / shape_block_threads(&shape)));
  if (launch->entry->mode == HYB_MODE_BLOCKS) slices_check_outputs(request, launch->entry, &shape);
  if (launch_needs(launch, HYB_NEEDS_OUTPUT)) TRY(output_take_on_cpu(launch));
  TRY(launch_place_residents(launch, NULL));
  TRY(place_buffers(launch));
  launch_relocate(launch);
  fill_buffers(request);

  HybLaunchState state = {0};
  context->state = &state;
  context->fault = &launch->result->fault;
  context->heap_size = (uint64_t)(settings()->heap_bytes != 0 ? settings()->heap_bytes : limits->total_global_memory);
  launch_set_shape(launch, &shape);
  run_kernel(launch);
  context->state = NULL;
  (void)fflush(stdout); /* as on a GPU, what an intrinsic printf wrote is out when the launch returns */

  output_measure(launch, &state);
  launch_mark_residents(launch);
  copy_back(request);
  free_temporaries(request, request->buffer_count);
  return HYB_OK;
}
