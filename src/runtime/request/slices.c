#include "request/slices.h"

#include "satellites/satellite.h"
#include "support/report.h"

#include <inttypes.h>
#include <string.h>

#define RANGE "%" PRId64 "..%" PRId64

enum {
  /* Finding the footprint of a smaller buffer takes longer than it saves: a copy on a GPU, a wait on the CPU. */
  LEAST_BYTES_ON_GPU = 4 << 10,
  LEAST_BYTES_ON_CPU = 64 << 10,
  MOST_WARNINGS = 64,
};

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

static Footprint footprint_of_slice(const Slice *slice, Range loop) {
  int64_t from = loop.from < 0 ? 0 : loop.from, to = loop.to < slice->length ? loop.to : slice->length;
  ByteRange none = {0}, range = from < to ? (ByteRange){from * slice->element_size, to * slice->element_size} : none;
  ByteRange filled = slice->is_filled ? range : none;
  return (Footprint){range, (slice->flags & HYB_BUFFER_WRITTEN) != 0 ? range : none, filled, filled, 1};
}

/* The number of the buffer's addresses, if the kernel gets them all through parameters whose accesses are listed. */
static int64_t count_listed_ways(const HybLaunch *launch, const HybEntryPoint *entry, int32_t buffer) {
  int64_t count = 0;
  for (const HybRelocation *way = launch->relocations; way < launch->relocations + launch->relocation_count; way++) {
    if (way->place == buffer || (way->target == buffer && footprint_parameter(launch, entry, way) == NULL)) return 0;
    count += way->target == buffer;
  }
  return buffer == launch->statics_buffer ? 0 : count;
}

static bool wants_footprint(const Slices *slices, const HybBuffer *buffer) {
  return buffer->resident == NULL && slices->footprint_count < MOST_SLICES &&
         slices_known_footprint(slices, buffer) == NULL;
}

static void add_footprint(Slices *slices, const HybBuffer *buffer, Footprint footprint) {
  slices->footprints[slices->footprint_count].buffer = buffer;
  slices->footprints[slices->footprint_count++].footprint = footprint;
}

/* Once for each parameter. Whether the kernel agrees with its [Out] depends on the launch, so the build was silent. */
static void warn_of_unfilled(const HybEntryPoint *entry, const HybParameter *parameter) {
  static _Atomic(const HybParameter *) warned[MOST_WARNINGS];
  for (int32_t i = 0; i < MOST_WARNINGS; i++) {
    const HybParameter *found = NULL;
    if (atomic_compare_exchange_strong(&warned[i], &found, parameter))
      report_notice("warning HYB0207: '%s' of %s is marked [Out], but this launch may read or skip some of "
                    "it, which has the host's values. Clear the array first if you counted on zeros, and remove [Out]",
                    parameter->name, entry->name);
    if (found == NULL || found == parameter) return;
  }
}

/* Small arrays may share a buffer, of which one parameter says nothing. */
static bool is_whole_buffer(const HybLaunch *launch, const HybParameter *parameter, const HybBuffer *buffer) {
  const HybType *types = launch->satellite->manifest->types, *type = &types[parameter->type];
  if (type->kind != HYB_TYPE_ARRAY) type = &types[type->fields[0].type]; /* a span starts as an array does */
  HybArray array;
  memcpy(&array, (uint8_t *)launch->arguments + parameter->offset, sizeof array);
  return (int64_t)array.length * types[type->element].size == buffer->size;
}

static void add_listed_footprints(Slices *slices, const HybLaunch *launch, const HybEntryPoint *entry,
                                  const HybShape *shape) {
  Affine values[entry->accesses.formula_count];
  int64_t least_bytes = launch->satellite->is_cuda ? LEAST_BYTES_ON_GPU : LEAST_BYTES_ON_CPU;
  bool has_values = false, has_last_word = shape != NULL || entry->mode != HYB_MODE_BLOCKS;
  for (const HybRelocation *way = launch->relocations; way < launch->relocations + launch->relocation_count; way++) {
    const HybBuffer *buffer = &launch->buffers[way->target];
    const HybParameter *parameter = wants_footprint(slices, buffer) ? footprint_parameter(launch, entry, way) : NULL;
    if (parameter == NULL) continue;
    bool is_out = (parameter->access & HYB_ACCESS_MARKED_OUT) != 0 && has_last_word;
    int64_t ways = buffer->size >= least_bytes || is_out ? count_listed_ways(launch, entry, way->target) : 0;
    if (ways == 0) continue;
    if (!has_values) formulas_evaluate(launch, entry, shape, values);
    has_values = true;
    Footprint footprint = footprint_of(launch, entry, values, way->target);
    add_footprint(slices, buffer, footprint);
    if (has_last_word)
      report_step("of '%s', %s may touch bytes " RANGE ", may write " RANGE " and fills " RANGE, parameter->name,
                  entry->name, footprint.touched.from, footprint.touched.to, footprint.written.from,
                  footprint.written.to, footprint.filled.from, footprint.filled.to);
    if (is_out && ways == 1 && footprint.filled.to - footprint.filled.from < buffer->size &&
        is_whole_buffer(launch, parameter, buffer))
      warn_of_unfilled(entry, parameter);
  }
}

void slices_find_footprints(Slices *slices, const HybLaunch *launch, const HybEntryPoint *entry,
                            const HybShape *shape) {
  slices->footprint_count = 0;
  if (entry->accesses.formula_count > 0) add_listed_footprints(slices, launch, entry, shape);
  for (const Slice *slice = slices->items; slice < slices->items + slices->count; slice++)
    if (wants_footprint(slices, slice->buffer))
      add_footprint(slices, slice->buffer, footprint_of_slice(slice, sizes_loop_bounds(launch).columns));
}

static bool has_marked_output(const HybEntryPoint *entry) {
  int32_t access = 0;
  for (int32_t i = 0; i < entry->parameter_count; i++) access |= entry->parameters[i].access;
  return (access & HYB_ACCESS_MARKED_OUT) != 0;
}

bool slices_are_wanted(const HybLaunch *launch, const HybEntryPoint *entry) {
  int64_t least_bytes = launch->satellite->is_cuda ? 0 : LEAST_BYTES_ON_CPU;
  for (int32_t i = 0; i < launch->buffer_count; i++)
    if (launch->buffers[i].resident == NULL && launch->buffers[i].size >= least_bytes) return true;
  return has_marked_output(entry);
}

void slices_check_outputs(const HybLaunch *launch, const HybEntryPoint *entry, const HybShape *shape) {
  if (has_marked_output(entry)) add_listed_footprints(&(Slices){0}, launch, entry, shape);
}

void slices_restore(const Slices *slices) {
  for (int32_t i = 0; i < slices->count; i++) slices->items[i].buffer->flags = slices->items[i].flags;
}
