#include "hosts/survivors.h"

#include "satellites/satellite.h"

#include <string.h>

enum { NONE = -1, ALIGNMENT = 16, FIRST_TABLE_SIZE = 64, MOST_ARRAY_VALUE_BYTES = 256 };

typedef struct {
  uintptr_t from;
  int64_t size, to; /* in the new buffer */
  const HybType *type;
  int32_t length; /* of an array, whose type is that of its elements; NONE for an object */
} Survivor;

/* A reference that is to lead to the new place of a survivor, or to nothing. */
typedef struct {
  uintptr_t place;
  int64_t owner, target; /* survivors, or NONE */
  int32_t size;
} Fixup;

typedef struct {
  const HybLaunch *launch;
  const HybManifest *manifest;
  KernelMemory *memory;
  GROWING(Survivor) found;
  GROWING(Fixup) fixups;
  int64_t *table; /* by address: 1 + the number of a survivor */
  int64_t table_size, size;
  bool has_changed;
  const char *refusal;
} Collector;

static int64_t value_size(const HybType *type) {
  return type->kind == HYB_TYPE_CLASS || type->kind == HYB_TYPE_STRING ? (int64_t)sizeof(void *) : type->size;
}

static bool has_references(const HybManifest *manifest, const HybType *type) {
  if (type->kind != HYB_TYPE_STRUCT) return type->kind != HYB_TYPE_SCALAR;
  for (int32_t i = 0; i < type->field_count; i++)
    if (has_references(manifest, &manifest->types[type->fields[i].type])) return true;
  return false;
}

/* What follows the header, if an object of this type is a box. */
static const HybType *boxed_type(const HybManifest *manifest, const HybType *type) {
  if (type->kind == HYB_TYPE_STRING) return NULL;
  return type->kind != HYB_TYPE_CLASS ? type : type->element != HYB_NO_TYPE ? &manifest->types[type->element] : NULL;
}

/* Its size is 0 if the manifest does not describe it. */
static Survivor describe_object(const Collector *collector, uintptr_t address) {
  const HybManifest *manifest = collector->manifest;
  int32_t header[2];
  kernel_memory_read(collector->memory, address, header, sizeof header);
  Survivor object = {.from = address, .length = NONE};
  if (header[0] <= HYB_NO_TYPE || header[0] >= manifest->type_count) return object;
  const HybType *type = object.type = &manifest->types[header[0]], *boxed = boxed_type(manifest, type);
  if (type->kind == HYB_TYPE_STRING) {
    object.size = OBJECT_HEADER_BYTES + (header[1] / 2 + 2) * (int64_t)sizeof(int32_t); /* with the NUL and the mark */
  } else if (boxed != NULL) {
    object.size = OBJECT_HEADER_BYTES + value_size(boxed);
  } else if (type->size > 0 || type->returns == HYB_RETURN_COPY || type->returns == HYB_RETURN_HASHED) {
    object.size = type->origin_offset + OBJECT_HEADER_BYTES;
    for (int32_t i = 0; i < type->field_count; i++) {
      int64_t end = type->fields[i].offset + value_size(&manifest->types[type->fields[i].type]);
      if (end > object.size) object.size = end;
    }
  }
  return object;
}

static int64_t *slot_of(const Collector *collector, uintptr_t address) {
  uint64_t slot = address * UINT64_C(0x9E3779B97F4A7C15) >> 24, mask = (uint64_t)collector->table_size - 1;
  while (collector->table[slot & mask] != 0 &&
         collector->found.items[collector->table[slot & mask] - 1].from != address)
    slot++;
  return &collector->table[slot & mask];
}

static bool make_room(Collector *collector) {
  if (!RESERVE(collector->found, 1) || !RESERVE(collector->fixups, 1)) return false;
  if (2 * collector->found.count < collector->table_size) return true;
  free(collector->table);
  collector->table_size = collector->table_size > 0 ? 4 * collector->table_size : FIRST_TABLE_SIZE;
  collector->table = calloc((size_t)collector->table_size, sizeof *collector->table);
  if (collector->table == NULL) return false;
  for (int64_t i = 0; i < collector->found.count; i++) *slot_of(collector, collector->found.items[i].from) = i + 1;
  return true;
}

/* Returns its number, or NONE if it cannot survive. `value` is as the declared type has it. */
static int64_t find_survivor(Collector *collector, const HybType *declared, HybArray value) {
  uintptr_t address = (uintptr_t)value.data;
  int64_t *slot = slot_of(collector, address);
  if (*slot != 0) return *slot - 1;
  const HybType *element = &collector->manifest->types[declared->element];
  Survivor survivor = declared->kind == HYB_TYPE_ARRAY
                          ? (Survivor){address, value.length * value_size(element), 0, element, value.length}
                          : describe_object(collector, address);
  if (survivor.length == NONE && survivor.size == 0) {
    collector->refusal = "an object of a class that exists only during a launch";
    return NONE;
  }
  survivor.to = collector->size;
  collector->size += (survivor.size / ALIGNMENT + 1) * ALIGNMENT; /* an empty array needs an address too */
  collector->found.items[collector->found.count] = survivor;
  *slot = ++collector->found.count;
  return *slot - 1;
}

static bool is_argument(const Collector *collector, const void *elements) {
  const HybEntryPoint *entry = &collector->manifest->entry_points[collector->launch->entry_point];
  for (int32_t i = 0; i < entry->parameter_count; i++) {
    const HybParameter *parameter = &entry->parameters[i];
    const uint8_t *argument = (const uint8_t *)collector->launch->arguments + parameter->offset;
    if (collector->manifest->types[parameter->type].kind == HYB_TYPE_ARRAY &&
        memcmp(argument, (const void *)&elements, sizeof elements) == 0)
      return true;
  }
  return false;
}

static void visit_reference(Collector *collector, int64_t owner, uintptr_t place, const HybType *type) {
  HybArray value = {0};
  bool is_array = type->kind == HYB_TYPE_ARRAY;
  kernel_memory_read(collector->memory, place, &value, is_array ? sizeof value : sizeof value.data);
  if (value.data == NULL) return;
  RegionKind region = kernel_memory_region(collector->memory, (uintptr_t)value.data);
  bool is_lent = region == REGION_NONE && is_array && is_argument(collector, value.data);
  if ((region < REGION_SURVIVORS && !is_lent) || !kernel_memory_require(collector->memory, make_room(collector)))
    return;
  if (is_lent) collector->refusal = "an array that the caller only lent it; store a copy";
  int64_t target = is_lent ? NONE : find_survivor(collector, type, value);
  collector->fixups.items[collector->fixups.count++] = (Fixup){place, owner, target, (int32_t)value_size(type)};
  collector->has_changed |= region != REGION_SURVIVORS;
}

static void visit_value(Collector *collector, int64_t owner, uintptr_t place, const HybType *type);

static void visit_elements(Collector *collector, int64_t owner, uintptr_t start, const HybType *type, int32_t count) {
  if (!has_references(collector->manifest, type)) return;
  for (int64_t i = 0; i < count; i++) visit_value(collector, owner, start + i * value_size(type), type);
}

static void visit_fields(Collector *collector, int64_t owner, uintptr_t start, const HybType *type) {
  for (int32_t i = 0; i < type->field_count; i++)
    visit_elements(collector, owner, start + type->fields[i].offset, &collector->manifest->types[type->fields[i].type],
                   type->rank > 0 ? type->rank : 1);
}

static void visit_value(Collector *collector, int64_t owner, uintptr_t place, const HybType *type) {
  if (type->kind == HYB_TYPE_STRUCT)
    visit_fields(collector, owner, place, type);
  else if (type->kind != HYB_TYPE_SCALAR)
    visit_reference(collector, owner, place, type);
}

static void visit_survivor(Collector *collector, int64_t number) {
  Survivor survivor = collector->found.items[number];
  const HybType *boxed = boxed_type(collector->manifest, survivor.type);
  if (survivor.length != NONE)
    visit_elements(collector, number, survivor.from, survivor.type, survivor.length);
  else if (boxed != NULL)
    visit_value(collector, number, survivor.from + OBJECT_HEADER_BYTES, boxed);
  else
    visit_fields(collector, number, survivor.from, survivor.type);
}

static void fix(const Collector *collector, const Fixup *fixup, const Survivors *moved) {
  static const uint8_t zeros[MOST_ARRAY_VALUE_BYTES];
  const Survivor *found = collector->found.items;
  uintptr_t address = fixup->target != NONE ? (uintptr_t)moved->address + found[fixup->target].to : 0;
  const void *value = address != 0 ? (const void *)&address : zeros;
  size_t size = address != 0 ? sizeof address : (size_t)fixup->size;
  if (fixup->owner == NONE)
    kernel_memory_write(collector->memory, fixup->place, value, (int64_t)size);
  else
    memcpy((uint8_t *)moved->buffer->host + found[fixup->owner].to + (fixup->place - found[fixup->owner].from), value,
           size);
}

/* The next launch uploads the new buffer. */
static void move(const Collector *collector, Survivors *survivors) {
  KernelMemory *memory = collector->memory;
  Survivors moved = {0};
  memory->status = hyb_resident_create(collector->size, &moved.buffer);
  if (memory->status == HYB_OK) memory->status = hyb_resident_write_host(moved.buffer, false);
  if (memory->status == HYB_OK)
    memory->status = hyb_resident_address(moved.buffer, collector->launch->satellite, &moved.address);
  for (int64_t i = 0; memory->status == HYB_OK && i < collector->found.count; i++) {
    const Survivor *survivor = &collector->found.items[i];
    uint8_t *copy = (uint8_t *)moved.buffer->host + survivor->to;
    kernel_memory_read(memory, survivor->from, copy, survivor->size);
    if (survivor->length == NONE && survivor->type->origin_offset != 0)
      memset(copy + survivor->type->origin_offset, 0, sizeof(int64_t));
  }
  for (int64_t i = 0; memory->status == HYB_OK && i < collector->fixups.count; i++)
    fix(collector, &collector->fixups.items[i], &moved);
  hyb_resident_destroy(survivors->buffer);
  *survivors = moved;
}

const char *survivors_collect(Survivors *survivors, const HybLaunch *launch, Roots roots, KernelMemory *memory) {
  const HybManifest *manifest = launch->satellite->manifest;
  Collector collector = {.launch = launch, .manifest = manifest, .memory = memory};
  for (const StaticRoot *root = roots.items; root < roots.items + roots.count; root++) {
    uintptr_t base = root->offset < manifest->statics_size ? roots.block : roots.image;
    visit_reference(&collector, NONE, base + root->offset, &manifest->types[root->type]);
  }
  for (int64_t i = 0; i < collector.found.count; i++) visit_survivor(&collector, i);
  /* Dropping half of them is worth a move too. */
  bool has_shrunk = survivors->buffer != NULL && collector.size < survivors->buffer->size / 2;
  if ((collector.has_changed || has_shrunk) && memory->status == HYB_OK) move(&collector, survivors);
  free(collector.found.items);
  free(collector.fixups.items);
  free(collector.table);
  return collector.refusal;
}
