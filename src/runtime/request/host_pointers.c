#include "request/host_pointers.h"

#include "support/report.h"

#include <stdio.h>
#include <string.h>

enum { PAGE_SHIFT = 12, OBJECT_HEADER_BYTES = 8 };

typedef struct {
  const HybManifest *manifest;
  const HybEntryPoint *entry;
  uintptr_t harmless_page; /* the last that was asked about */
  const HybWrite *use;     /* of the pointer that was found */
} Search;

/* Any other number, such as a sentinel, is no pointer at all. One that is just past an allocation belongs to it. */
static bool is_host_only(Search *search, const uint8_t *place) {
  const uint8_t *pointer = NULL;
  memcpy((void *)&pointer, place, sizeof pointer);
  uintptr_t page = (uintptr_t)pointer >> PAGE_SHIFT;
  if (page == 0 || page == search->harmless_page) return false;
  if (!driver_knows(pointer) && system_is_mapped(pointer) && !driver_knows(pointer - 1)) return true;
  search->harmless_page = page;
  return false;
}

/* `name` is a parameter's, or else empty. */
static const HybWrite *find_use(const HybEntryPoint *entry, const char *name, const char *field, int32_t type) {
  for (const HybWrite *use = entry->writes; use < entry->writes + entry->write_count; use++) {
    if (use->root[0] != '*' || use->element != type || strcmp(use->root + 1, name) != 0) continue;
    if (use->field != NULL ? field != NULL && strcmp(use->field, field) == 0 : field == NULL) return use;
  }
  return NULL;
}

bool host_pointers_are_followed(const HybEntryPoint *entry) {
  return entry->write_count > 0 && entry->writes[entry->write_count - 1].root[0] == '*';
}

static bool find_pointer(Search *search, const HybWrite *use, const uint8_t *first, int64_t count, int64_t stride) {
  for (int64_t i = 0; use != NULL && i < count; i++) {
    if (!is_host_only(search, first + i * stride)) continue;
    search->use = use;
    return true;
  }
  return false;
}

static bool find_in_fields(Search *search, const HybType *type, const uint8_t *first, int64_t count, int64_t stride) {
  for (const HybField *field = type->fields; field < type->fields + type->field_count; field++) {
    const HybType *inner = &search->manifest->types[field->type];
    const HybWrite *use = find_use(search->entry, "", field->name, field->declaring_type);
    /* An inline array repeats its field, and is read as elements. */
    int32_t repeats = type->kind == HYB_TYPE_STRUCT && type->rank > 1 ? type->rank : 1;
    if (use == NULL && repeats > 1) use = find_use(search->entry, "", NULL, field->type);
    for (int64_t i = 0; i < repeats; i++) {
      const uint8_t *place = first + field->offset + i * inner->size;
      if (inner->kind == HYB_TYPE_STRUCT ? find_in_fields(search, inner, place, count, stride)
                                         : find_pointer(search, use, place, count, stride))
        return true;
    }
  }
  return false;
}

static bool find_in_values(Search *search, int32_t id, const uint8_t *first, int64_t count) {
  const HybType *type = &search->manifest->types[id];
  if (type->kind == HYB_TYPE_STRUCT) return find_in_fields(search, type, first, count, type->size);
  return type->kind == HYB_TYPE_SCALAR &&
         find_pointer(search, find_use(search->entry, "", NULL, id), first, count, type->size);
}

static HybStatus refuse(const Search *search, const char *origin) {
  const HybWrite *use = search->use;
  HybPosition at = search->manifest->positions[use != NULL ? use->position : search->entry->position];
  char subject[256] = "it";
  if (use != NULL && use->field != NULL)
    (void)snprintf(subject, sizeof subject, "the field '%s'", use->field);
  else if (use != NULL && use->root[1] == '\0')
    (void)snprintf(subject, sizeof subject, "an element");
  return FAIL(HYB_ERROR_HOST_POINTER,
              "%s, %s: %s points to host memory, which the GPU cannot reach, and is followed at %s(%d,%d) in %s. Pass "
              "an array or a span, or use memory from cuda.Malloc or cuda.MallocHost.",
              search->entry->name, origin, subject, at.file, at.line, at.column, at.method);
}

HybStatus hyb_check_pointers(const HybSatellite *satellite, int32_t entry_point, const HybValues *values,
                             const char *origin) {
  Device *device = NULL;
  TRY(device_require(&device));
  if (device->reaches_host_memory) return HYB_OK;
  const HybManifest *manifest = satellite->manifest;
  Search search = {.manifest = manifest, .entry = &manifest->entry_points[entry_point]};
  const HybType *type = &manifest->types[values->type];
  const uint8_t *first = values->first;
  bool is_found = false;
  if (values->kind == HYB_VALUES_STATIC) {
    const HybField *field = &manifest->statics[values->field];
    is_found = find_pointer(&search, find_use(search.entry, "", field->name, field->declaring_type), first, 1, 0) ||
               (type->kind == HYB_TYPE_STRUCT && find_in_values(&search, values->type, first, 1));
  } else if (values->kind == HYB_VALUES_OBJECT) {
    is_found = type->kind == HYB_TYPE_CLASS ? find_in_fields(&search, type, first, 1, 0)
                                            : find_in_values(&search, values->type, first + OBJECT_HEADER_BYTES, 1);
  } else {
    is_found = find_in_values(&search, values->type, first, values->count);
  }
  return is_found ? refuse(&search, origin) : HYB_OK;
}

static const HybRelocation *relocation_of(const HybLaunch *request, const HybParameter *parameter) {
  for (int64_t i = 0; i < request->relocation_count; i++) {
    const HybRelocation *relocation = &request->relocations[i];
    if (relocation->place == HYB_IN_ARGUMENTS && relocation->place_offset == parameter->offset) return relocation;
  }
  return NULL;
}

static bool find_in_array(Search *search, const HybLaunch *request, const HybParameter *parameter) {
  const HybRelocation *relocation = relocation_of(request, parameter);
  if (relocation == NULL) return false;
  const HybBuffer *buffer = &request->buffers[relocation->target];
  if (buffer->resident != NULL || (buffer->flags & HYB_BUFFER_UPLOAD) == 0) return false;
  const HybType *type = &search->manifest->types[parameter->type];
  HybArray array = {.length = 1};
  if (type->kind == HYB_TYPE_ARRAY) memcpy(&array, (uint8_t *)request->arguments + parameter->offset, sizeof array);
  return find_in_values(search, type->element, (uint8_t *)buffer->host + relocation->target_offset, array.length);
}

static bool find_in_argument(Search *search, const HybLaunch *request, const HybParameter *parameter) {
  const uint8_t *place = (const uint8_t *)request->arguments + parameter->offset;
  int32_t kind = search->manifest->types[parameter->type].kind;
  bool is_sequence = kind == HYB_TYPE_ARRAY || kind == HYB_TYPE_REFERENCE;
  /* A caller may give an address in place of an array or an object. */
  bool is_used = is_sequence ? (parameter->access & (HYB_ACCESS_READ | HYB_ACCESS_WRITTEN)) != 0
                             : kind == HYB_TYPE_CLASS && search->manifest->types[parameter->type].field_count > 0;
  if (is_used && is_host_only(search, place) && relocation_of(request, parameter) == NULL) return true;
  if (!host_pointers_are_followed(search->entry)) return false;
  if (is_sequence) return find_in_array(search, request, parameter);
  if (kind == HYB_TYPE_STRUCT) return find_in_values(search, parameter->type, place, 1);
  return kind == HYB_TYPE_SCALAR &&
         find_pointer(search, find_use(search->entry, parameter->name, NULL, HYB_NO_TYPE), place, 1, 0);
}

HybStatus host_pointers_check_arguments(const Launch *launch, const Device *device) {
  if (device->reaches_host_memory) return HYB_OK;
  const HybEntryPoint *entry = launch->entry;
  Search search = {.manifest = launch->request->satellite->manifest, .entry = entry};
  int32_t count = entry->parameter_count - launch_has_host_result(launch);
  for (const HybParameter *parameter = entry->parameters; parameter < entry->parameters + count; parameter++) {
    if (!find_in_argument(&search, launch->request, parameter)) continue;
    char origin[256];
    (void)snprintf(origin, sizeof origin, "argument '%s'", parameter->name);
    return refuse(&search, origin);
  }
  return HYB_OK;
}
