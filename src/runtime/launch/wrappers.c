/* wrappers.c: the launch behind the exported ..._ExternCWrapper functions of hybridizer/legacy_wrappers.h. Their
 * callers hold only values and device addresses, so statics and text are left to the managed library, if .NET runs. */
#include "launch/dotnet.h"
#include "launch/stale_wrappers.h"
#include "request/request.h"
#include "request/shape.h"
#include "support/report.h"

#include <hybridizer/legacy_call.h>
#include <stdio.h>
#include <string.h>

/* As cudaError_t. */
enum {
  INVALID_VALUE = 1,
  NO_MEMORY = 2,
  BAD_SHAPE = 9,
  NO_DEVICE = 100,
  FAULTED = 719,
  UNSUPPORTED = 801,
  OTHER = 999
};

enum { RESIDENT_DATA_OFFSET = 8, RESIDENT_COUNT_OFFSET = 16 };

static bool is_plain(const HybManifest *manifest, int32_t id) {
  const HybType *type = &manifest->types[id];
  if (type->kind != HYB_TYPE_STRUCT) return type->kind == HYB_TYPE_SCALAR;
  for (int32_t i = 0; i < type->field_count; i++)
    if (!is_plain(manifest, type->fields[i].type)) return false;
  /* A span lists no fields. */
  return strncmp(type->name, "System.Span`", strlen("System.Span`")) != 0 &&
         strncmp(type->name, "System.ReadOnlySpan`", strlen("System.ReadOnlySpan`")) != 0;
}

/* A caller knows the layout of a resident array, and of no other object. */
static bool has_known_layout(const HybManifest *manifest, const HybType *type) {
  static const char resident[] = "Hybridizer.Runtime.CUDAImports.ResidentArrayGeneric`";
  for (int32_t i = 0; i < type->field_count; i++) {
    const HybField *field = &type->fields[i];
    int32_t offset = strcmp(field->name, "data") == 0 ? RESIDENT_DATA_OFFSET : RESIDENT_COUNT_OFFSET;
    if (strncmp(manifest->types[field->declaring_type].name, resident, strlen(resident)) != 0 ||
        field->offset != offset)
      return false;
  }
  return true;
}

static bool place_argument(const HybManifest *manifest, const HybWrapperCall *call, int32_t id, const void *value,
                           uint8_t *place) {
  const HybType *type = &manifest->types[id];
  if (type->kind == HYB_TYPE_ARRAY) {
    HybArray array = {.type = id};
    memcpy((void *)&array.data, value, sizeof array.data);
    array.length = array.data != NULL ? INT32_MAX : 0;
    memcpy(place, &array, sizeof array);
    return type->rank == 1 && !call->arrays_have_dimensions && is_plain(manifest, type->element);
  }
  if (type->kind == HYB_TYPE_CLASS || type->kind == HYB_TYPE_REFERENCE) {
    memcpy(place, value, sizeof(void *));
    return type->kind == HYB_TYPE_CLASS ? has_known_layout(manifest, type) : is_plain(manifest, type->element);
  }
  if (!is_plain(manifest, id)) return false;
  memcpy(place, value, (size_t)type->size);
  return true;
}

static int32_t refuse(const HybEntryPoint *entry, const char *problem, const char *name) {
  (void)fprintf(stderr, "hybridizer: the wrapper of %s cannot %s%s; launch it with HybRunner\n", entry->name, problem,
                name);
  return UNSUPPORTED;
}

static int32_t report_fault(const HybSatellite *satellite, const HybFault *fault) {
  const HybManifest *manifest = satellite->manifest;
  bool is_known = fault->position >= 0 && fault->position < manifest->position_count;
  HybPosition at = is_known ? manifest->positions[fault->position] : (HybPosition){"", satellite->path, 0, 0};
  (void)fprintf(stderr, "hybridizer: a kernel faulted at %s(%d,%d) in %s\n", at.file, at.line, at.column, at.method);
  if (fault->kind == HYB_FAULT_HAZARD) (void)fprintf(stderr, "hybridizer: %s.\n", hyb_hazard_text(fault));
  return FAULTED;
}

static int32_t report_failure(HybStatus status) {
  (void)fprintf(stderr, "hybridizer: %s\n", hyb_last_message());
  switch (status) {
  case HYB_ERROR_ARGUMENT:
  case HYB_ERROR_HOST_POINTER: return INVALID_VALUE;
  case HYB_ERROR_MEMORY: return NO_MEMORY;
  case HYB_ERROR_SHAPE: return BAD_SHAPE;
  case HYB_ERROR_NO_DEVICE: return NO_DEVICE;
  default: return OTHER;
  }
}

typedef int32_t (*ManagedLaunch)(const char *path, const char *flavor, const HybLaunch *launch);

static ManagedLaunch managed_launch;

static void find_managed_launch(void) {
  managed_launch = (ManagedLaunch)dotnet_find_function("Launch", "RunForWrapper");
}

static int32_t launch_through_dotnet(const HybEntryPoint *entry, const HybLaunch *launch) {
  static Once once = ONCE_INITIALIZER;
  system_once(&once, find_managed_launch);
  if (managed_launch == NULL)
    return refuse(entry, entry->static_count > 0 ? "supply static fields" : "format its text", " without .NET");
  /* The library's exceptions do not tell a bad shape from a fault. */
  HybShape shape;
  HybShape fallback = shape_cpu_default(launch->satellite);
  HybStatus status = shape_resolve(launch, &fallback, device_stand_in(), INT32_MAX, &shape);
  if (status != HYB_OK) return report_failure(status);
  return managed_launch(launch->satellite->path, launch->satellite->manifest->flavor, launch);
}

/* The statics of function pointers work as zeros. */
static bool needs_dotnet(const HybManifest *manifest, const HybEntryPoint *entry) {
  for (int32_t i = 0; i < entry->static_count; i++)
    if (strncmp(manifest->statics[entry->statics[i].field].name, ".method", strlen(".method")) != 0) return true;
  return (entry->needs & HYB_NEEDS_OUTPUT) != 0;
}

/* Loading reads the file, which takes longer than a launch. A wrapper's path is absolute. */
static HybStatus load_once(const char *path, HybSatellite **satellite) {
  *satellite = satellite_loaded_from(path);
  return *satellite != NULL ? HYB_OK : hyb_satellite_load(path, NULL, satellite);
}

HYB_API int32_t hyb_wrapper_launch(const HybWrapperCall *call) {
  HybLaunchResult result;
  HybSatellite *satellite = NULL;
  /* A wrapper that did not wait leaves its fault to the next one. */
  HybStatus status = hyb_take_deferred_fault(&satellite, &result.fault);
  if (status == HYB_FAULTED) return report_fault(satellite, &result.fault);
  if (status == HYB_OK) status = load_once(call->satellite, &satellite);
  if (status != HYB_OK) return report_failure(status);

  if (wrapper_is_stale(satellite, call->entry_point)) return FAULTED;
  const HybEntryPoint *entry = &satellite->manifest->entry_points[call->entry_point];
  uint8_t arguments[LAUNCH_MOST_ARGUMENT_BYTES];
  for (int32_t i = 0; i < entry->parameter_count; i++) {
    const HybParameter *parameter = &entry->parameters[i];
    if (!place_argument(satellite->manifest, call, parameter->type, call->arguments[i], arguments + parameter->offset))
      return refuse(entry, "pass ", parameter->name);
  }

  HybLaunch launch = {.satellite = satellite,
                      .stream = call->stream,
                      .arguments = arguments,
                      .statics_buffer = HYB_NO_BUFFER,
                      .entry_point = call->entry_point,
                      .flags = call->flags,
                      .shape.shared_bytes = call->shared_bytes};
  memcpy(launch.shape.grid, call->grid, sizeof call->grid);
  memcpy(launch.shape.block, call->block, sizeof call->block);
  if (needs_dotnet(satellite->manifest, entry)) return launch_through_dotnet(entry, &launch);
  status = hyb_launch(&launch, &result);
  if (status == HYB_FAULTED) return report_fault(satellite, &result.fault);
  return status == HYB_OK ? 0 : report_failure(status);
}
