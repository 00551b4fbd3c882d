#include "request/footprints.h"

#include "request/extents.h"
#include "satellites/satellite.h"

typedef struct {
  Extent extent;
  int32_t order;
} Use;

typedef struct {
  int32_t count;
  Use items[HYB_MOST_ACCESSES];
} Uses;

const HybParameter *footprint_parameter(const HybLaunch *launch, const HybEntryPoint *entry,
                                        const HybRelocation *relocation) {
  for (int32_t i = 0; relocation->place == HYB_IN_ARGUMENTS && i < entry->parameter_count; i++) {
    const HybParameter *parameter = &entry->parameters[i];
    int64_t place = relocation->place_offset - parameter->offset;
    if ((parameter->access & HYB_ACCESS_LISTED) != 0 && place >= 0 &&
        place < launch->satellite->manifest->types[parameter->type].size)
      return parameter;
  }
  return NULL;
}

static int64_t length_of(ByteRange range) {
  return range.to - range.from;
}

static ByteRange intersection(ByteRange first, ByteRange second) {
  ByteRange both = {first.from > second.from ? first.from : second.from, first.to < second.to ? first.to : second.to};
  return both.from < both.to ? both : (ByteRange){0};
}

static ByteRange hull(ByteRange first, ByteRange second) {
  if (length_of(first) == 0 || length_of(second) == 0) return length_of(first) == 0 ? second : first;
  return (ByteRange){first.from < second.from ? first.from : second.from, first.to > second.to ? first.to : second.to};
}

static ByteRange first_run(const Extent *extent) {
  return (ByteRange){extent->start, extent->start + extent->width};
}

/* Adds the unions of those that are complete before `order`, which are then complete before it too. */
static void join_stores(const Uses *stores, int64_t order, Uses *joined) {
  joined->count = 0;
  for (int32_t i = 0; i < stores->count; i++) {
    if (stores->items[i].order >= order) continue;
    Use store = stores->items[i];
    for (int32_t j = 0; j < joined->count; j++) {
      Extent other = joined->items[j].extent;
      if (extent_join(&other, &store.extent))
        store.extent = other;
      else if (!extent_join(&store.extent, &other))
        continue;
      joined->items[j] = joined->items[--joined->count];
      j = -1;
    }
    joined->items[joined->count++] = store;
  }
}

/* The hull of the bytes that the read may find as the host left them. */
static ByteRange exposed_part(const Use *read, const Uses *stores) {
  ByteRange exposed = first_run(&read->extent);
  Uses earlier;
  join_stores(stores, read->order, &earlier);
  for (int32_t i = 0; i < earlier.count; i++) {
    ByteRange stored = intersection(exposed, first_run(&earlier.items[i].extent));
    if (length_of(stored) == 0) continue;
    if (stored.from == exposed.from)
      exposed.from = stored.to;
    else if (stored.to == exposed.to)
      exposed.to = stored.from;
  }
  return exposed;
}

static ByteRange find_stored(const Uses *stores, ByteRange written) {
  Uses all;
  join_stores(stores, INT64_MAX, &all);
  ByteRange stored = {0};
  for (int32_t i = 0; i < all.count; i++) {
    ByteRange run = intersection(written, first_run(&all.items[i].extent));
    if (all.items[i].extent.count == 1 && length_of(run) > length_of(stored)) stored = run;
  }
  return stored;
}

static ByteRange find_filled(const Uses *reads, const Uses *stores, ByteRange stored) {
  ByteRange filled = stored;
  for (int32_t i = 0; i < reads->count && length_of(filled) > 0; i++) {
    ByteRange exposed = intersection(filled, exposed_part(&reads->items[i], stores));
    if (length_of(exposed) == 0) continue;
    ByteRange before = {filled.from, exposed.from}, after = {exposed.to, filled.to};
    filled = length_of(before) > length_of(after) ? before : after;
  }
  return length_of(filled) > 0 ? filled : (ByteRange){0};
}

static uint8_t common_unit(uint8_t unit, const HybArrayAccess *access, const Affine *offset, int64_t base) {
  if (!offset->is_known) return 1;
  int64_t bits = unit | access->size | (base + offset->constant + access->displacement);
  for (int32_t i = 0; i < offset->count; i++) bits |= offset->terms[i].factor;
  return (uint8_t)(bits & -bits);
}

Footprint footprint_of(const HybLaunch *launch, const HybEntryPoint *entry, const Affine *values, int32_t buffer) {
  const ByteRange whole = {0, launch->buffers[buffer].size};
  Footprint footprint = {.unit = sizeof(uint64_t)};
  Uses reads, stores;
  reads.count = stores.count = 0;
  for (const HybRelocation *way = launch->relocations; way < launch->relocations + launch->relocation_count; way++) {
    for (int32_t i = 0; way->target == buffer && i < entry->accesses.count; i++) {
      const HybArrayAccess *access = &entry->accesses.items[i];
      if (entry->parameters[access->parameter].offset + access->place != way->place_offset) continue;
      Use use = {.order = access->order};
      bool is_certain = access->kind == HYB_MUST_WRITE;
      if ((is_certain ? extent_exact : extent_possible)(access, values, &use.extent))
        use.extent.start += way->target_offset;
      else if (is_certain)
        continue;
      else
        use.extent = (Extent){0, whole.to, 0, 1};
      if (is_certain) {
        stores.items[stores.count++] = use;
        continue;
      }
      /* An index outside the array faults before it is used. */
      ByteRange range = intersection(whole, first_run(&use.extent));
      footprint.touched = hull(footprint.touched, range);
      if (access->kind == HYB_MAY_WRITE) {
        footprint.written = hull(footprint.written, range);
        footprint.unit = common_unit(footprint.unit, access, &values[access->offset], way->target_offset);
      } else {
        reads.items[reads.count++] = (Use){{range.from, length_of(range), 0, 1}, use.order};
      }
    }
  }
  footprint.stored = find_stored(&stores, footprint.written);
  footprint.filled = find_filled(&reads, &stores, footprint.stored);
  return footprint;
}
