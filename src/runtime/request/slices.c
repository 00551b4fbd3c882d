#include "request/slices.h"

#include "satellites/satellite.h"

#include <string.h>

/* Whether the address goes to a parameter that is a sliced array, and all of the buffer. */
static bool find_slice(const HybLaunch *launch, const HybEntryPoint *entry, const HybRelocation *relocation,
                       Slice *slice) {
  if (relocation->place != HYB_IN_ARGUMENTS || relocation->target_offset != 0) return false;
  const HybType *types = launch->satellite->manifest->types;
  for (int32_t i = 0; i < entry->parameter_count; i++) {
    const HybParameter *parameter = &entry->parameters[i];
    if (parameter->offset != relocation->place_offset || (parameter->access & HYB_ACCESS_SLICED) == 0 ||
        types[parameter->type].kind != HYB_TYPE_ARRAY)
      continue;
    HybArray array;
    memcpy(&array, (uint8_t *)launch->arguments + parameter->offset, sizeof array);
    *slice = (Slice){.buffer = &launch->buffers[relocation->target],
                     .flags = launch->buffers[relocation->target].flags,
                     .length = array.length,
                     .element_size = types[types[parameter->type].element].size,
                     .is_filled = (parameter->access & HYB_ACCESS_FILLED) != 0};
    return (int64_t)slice->length * slice->element_size == slice->buffer->size;
  }
  return false;
}

/* The manifest speaks of one parameter at a time, so every way that leads to the buffer must agree. */
static bool all_agree(const HybLaunch *launch, const HybEntryPoint *entry, int32_t buffer, Slice *slice) {
  for (int64_t i = 0; i < launch->relocation_count; i++) {
    const HybRelocation *relocation = &launch->relocations[i];
    if (relocation->place == buffer) return false;
    if (relocation->target != buffer) continue;
    Slice other;
    if (!find_slice(launch, entry, relocation, &other) || other.length != slice->length) return false;
    slice->is_filled &= other.is_filled;
  }
  return buffer != launch->statics_buffer;
}

static bool has_buffer(const Slices *slices, const HybBuffer *buffer) {
  for (int32_t i = 0; i < slices->count; i++)
    if (slices->items[i].buffer == buffer) return true;
  return false;
}

void slices_find(Slices *slices, const HybLaunch *launch, const HybEntryPoint *entry, const Bounds *bounds) {
  slices->count = slices->footprint_count = 0;
  if (!bounds->known || (entry->needs & HYB_NEEDS_TWO_DIMENSIONS) != 0) return;
  for (int64_t i = 0; i < launch->relocation_count && slices->count < MOST_SLICES; i++) {
    const HybRelocation *relocation = &launch->relocations[i];
    HybBuffer *buffer = &launch->buffers[relocation->target];
    Slice slice;
    if (buffer->resident != NULL || !find_slice(launch, entry, relocation, &slice) || has_buffer(slices, buffer) ||
        !all_agree(launch, entry, relocation->target, &slice))
      continue;
    slices->items[slices->count++] = slice;
  }
}

void slices_find_footprints(Slices *slices, const HybLaunch *launch, const HybEntryPoint *entry,
                            const HybShape *shape) {
  (void)entry;
  (void)shape;
  Range loop = sizes_loop_bounds(launch).columns;
  for (int32_t i = 0; i < slices->count; i++) {
    const Slice *slice = &slices->items[i];
    int64_t from = loop.from < 0 ? 0 : loop.from, to = loop.to < slice->length ? loop.to : slice->length;
    ByteRange none = {0}, range = from < to ? (ByteRange){from * slice->element_size, to * slice->element_size} : none;
    slices->footprints[i].buffer = slice->buffer;
    slices->footprints[i].footprint =
        (Footprint){range, (slice->flags & HYB_BUFFER_WRITTEN) != 0 ? range : none, slice->is_filled ? range : none};
  }
  slices->footprint_count = slices->count;
}

Footprint slices_footprint(const Slices *slices, const HybBuffer *buffer) {
  for (int32_t i = 0; i < slices->footprint_count; i++)
    if (slices->footprints[i].buffer == buffer) return slices->footprints[i].footprint;
  return (Footprint){.touched = {0, buffer->size},
                     .written = {0, (buffer->flags & HYB_BUFFER_WRITTEN) != 0 ? buffer->size : 0}};
}

void slices_restore(const Slices *slices) {
  for (int32_t i = 0; i < slices->count; i++) slices->items[i].buffer->flags = slices->items[i].flags;
}
