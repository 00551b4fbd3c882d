#include "request/request.h"

#include "request/resident.h"
#include "request/services.h"
#include "support/report.h"
#include "support/settings.h"

#include <inttypes.h>
#include <string.h>

/* Far above any memory, and low enough that sums of sizes cannot overflow. */
#define MOST_BUFFER_BYTES (INT64_C(1) << 46)

static bool is_buffer(const HybLaunch *request, int32_t index) {
  return index >= 0 && index < request->buffer_count;
}

static bool is_valid_buffer(const HybBuffer *buffer) {
  if (buffer->resident != NULL) return true;
  return buffer->size >= 0 && buffer->size <= MOST_BUFFER_BYTES && (buffer->host != NULL || buffer->size == 0) &&
         ((buffer->flags & HYB_BUFFER_DOWNLOAD) == 0 || (buffer->flags & HYB_BUFFER_UPLOAD) != 0);
}

static bool is_valid_relocation(const HybLaunch *request, const HybEntryPoint *entry, const HybRelocation *relocation) {
  int64_t room = entry->arguments_size;
  if (relocation->place != HYB_IN_ARGUMENTS) {
    if (!is_buffer(request, relocation->place)) return false;
    const HybBuffer *place = &request->buffers[relocation->place];
    if (place->resident != NULL || (place->flags & HYB_BUFFER_UPLOAD) == 0) return false;
    room = place->size;
  }
  return is_buffer(request, relocation->target) && relocation->place_offset >= 0 &&
         relocation->place_offset <= room - (int64_t)sizeof(void *);
}

static HybStatus check_request(const HybLaunch *request, const HybEntryPoint *entry) {
  if (entry->arguments_size > LAUNCH_MOST_ARGUMENT_BYTES)
    return FAIL(HYB_ERROR_ARGUMENT,
                "cannot launch %s: its arguments take %d bytes, but the limit is %d; pass large structs in an array",
                entry->name, entry->arguments_size, LAUNCH_MOST_ARGUMENT_BYTES);
  for (int32_t i = 0; i < request->buffer_count; i++)
    if (!is_valid_buffer(&request->buffers[i]))
      return FAIL(HYB_ERROR_ARGUMENT, "cannot launch %s: buffer %d has a bad address, size or flags", entry->name, i);
  for (int64_t i = 0; i < request->relocation_count; i++)
    if (!is_valid_relocation(request, entry, &request->relocations[i]))
      return FAIL(HYB_ERROR_ARGUMENT, "cannot launch %s: relocation %" PRId64 " has a bad place or target", entry->name,
                  i);
  if (request->statics_buffer != HYB_NO_BUFFER && !is_buffer(request, request->statics_buffer))
    return FAIL(HYB_ERROR_ARGUMENT, "cannot launch %s: there is no buffer %d for its statics", entry->name,
                request->statics_buffer);
  return HYB_OK;
}

HybStatus request_find_entry(const HybLaunch *request, const HybEntryPoint **entry) {
  const HybSatellite *satellite = request->satellite;
  if (request->entry_point < 0 || request->entry_point >= satellite->manifest->entry_point_count)
    return FAIL(HYB_ERROR_ARGUMENT, "%s has no entry point %d", satellite->path, request->entry_point);
  *entry = &satellite->manifest->entry_points[request->entry_point];
  return HYB_OK;
}

HybStatus launch_begin(Launch *launch, const HybLaunch *request, HybLaunchResult *result) {
  TRY(request_find_entry(request, &launch->entry));
  launch->request = request;
  launch->result = result;
  launch->gpu = NULL;
  launch->meets_polls = false;
  static const HybContext blank = {.services = &host_services}; /* quicker to copy than to clear */
  memcpy(&launch->context, &blank, sizeof blank);
  launch->context.manifest = request->satellite->manifest;
  launch->context.watch = request->watch;
  static HybSignals no_signals;
  launch->context.signals = request->signals != NULL ? request->signals : &no_signals;
  launch->context.has_signals = request->signals != NULL;
  launch->slices.count = launch->slices.footprint_count = 0;
  bool asks_for_grid_sync = (request->flags & HYB_LAUNCH_GRID_SYNC) != 0 || launch_needs(launch, HYB_NEEDS_JOINS);
  launch->context.grid_sync =
      asks_for_grid_sync && launch->entry->mode == HYB_MODE_BLOCKS && launch_needs(launch, HYB_NEEDS_BARRIERS);
  TRY(check_request(request, launch->entry));
  launch->bounds = sizes_loop_bounds(request);
  return HYB_OK;
}

bool launch_must_stop(const Launch *launch) {
  return __atomic_load_n(&launch->context.signals->stop, __ATOMIC_RELAXED) != HYB_STOP_NOT;
}

HybStatus launch_lacks_memory(const Launch *launch) {
  return FAIL(HYB_ERROR_MEMORY, "out of host memory for a launch of %s", launch->entry->name);
}

bool launch_copies(const Launch *launch, const HybBuffer *buffer, HybBufferFlags direction) {
  if (buffer->resident != NULL || (buffer->flags & (int32_t)direction) == 0) return false;
  Footprint footprint = slices_footprint(&launch->slices, buffer);
  return direction == HYB_BUFFER_DOWNLOAD || footprint.filled.from == footprint.filled.to ||
         footprint.filled.to - footprint.filled.from < footprint.touched.to - footprint.touched.from;
}

void context_set_shape(HybContext *context, const HybShape *shape) {
  memcpy(context->grid, shape->grid, sizeof context->grid);
  memcpy(context->block, shape->block, sizeof context->block);
  context->shared_bytes = shape->shared_bytes;
}

void launch_set_shape(Launch *launch, const HybShape *shape) {
  static const char *const modes[] = {"single", "flat", "staged", "blocks"};
  context_set_shape(&launch->context, shape);
  if (!settings()->verbose) return;
  report_step("launching %s on %s (%s): grid %d x %d x %d, block %d x %d x %d, %d shared bytes", launch->entry->name,
              launch->request->satellite->manifest->flavor, modes[launch->entry->mode], shape->grid[0], shape->grid[1],
              shape->grid[2], shape->block[0], shape->block[1], shape->block[2], shape->shared_bytes);
}

HybStatus launch_place_residents(Launch *launch, Device *gpu) {
  launch->gpu = gpu;
  for (int32_t i = 0; i < launch->request->buffer_count; i++)
    if (launch->request->buffers[i].resident != NULL) TRY(resident_before_launch(&launch->request->buffers[i], gpu));
  return HYB_OK;
}

void launch_mark_residents(const Launch *launch) {
  for (int32_t i = 0; i < launch->request->buffer_count; i++)
    if (launch->request->buffers[i].resident != NULL) resident_after_launch(&launch->request->buffers[i], launch->gpu);
}

void launch_relocate(Launch *launch) {
  const HybLaunch *request = launch->request;
  for (int64_t i = 0; i < request->relocation_count; i++) {
    const HybRelocation *relocation = &request->relocations[i];
    uint8_t *place =
        relocation->place == HYB_IN_ARGUMENTS ? request->arguments : request->buffers[relocation->place].host;
    uintptr_t address = (uintptr_t)request->buffers[relocation->target].address + (uintptr_t)relocation->target_offset;
    memcpy(place + relocation->place_offset, &address, sizeof address);
  }
  if (request->on_placed != NULL) request->on_placed();
  if (launch->entry->arguments_size > 0)
    memcpy(launch->arguments, request->arguments, (size_t)launch->entry->arguments_size);
  if (request->statics_buffer != HYB_NO_BUFFER)
    launch->context.statics = (uint8_t *)request->buffers[request->statics_buffer].address + request->statics_offset;
}
