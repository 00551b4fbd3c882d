/* loading.c: opens the runtime and a target's satellite. It alone in this folder calls the operating system. */
#include "system/private_copy.h"

#include "internal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

_Static_assert((int)HYBRIDIZER_ERROR_DEVICE == (int)HYB_ERROR_DEVICE, "the two kinds of status have the same numbers");

static Lock loading_lock = LOCK_INITIALIZER;
static Runtime runtime;
static bool has_runtime;

const Runtime *hyb_host_runtime(void) {
  return &runtime;
}

HybridizerStatus hyb_host_check(HybStatus status) {
  if (status == HYB_OK) return HYBRIDIZER_OK;
  if (status == HYB_ERROR_HOST_POINTER) status = HYB_ERROR_ARGUMENT;
  return hyb_host_fail((HybridizerStatus)status, "%s", runtime.last_message());
}

/* A path to the bytes that the target carries, or else to `name` beside its binary. */
static HybridizerStatus find_file(const HybHostFile *file, const char *binary, const char *name,
                                  char path[SYSTEM_PATH_BYTES]) {
  bool is_found = file->start ? system_unpack_library(name, file->start, (size_t)(file->end - file->start), path)
                              : system_path_beside(binary, name, path);
  if (is_found) return HYBRIDIZER_OK;
  return hyb_host_fail(HYBRIDIZER_ERROR_LOAD, "cannot %s %s: %s", file->start ? "unpack" : "find", name,
                       strerror(errno));
}

static HybridizerStatus open_runtime(const HybHostFile *file, const char *binary) {
  const char *error = "it is of another version";
  /* All the kernel targets of a process share one runtime, and so one pool of device memory. */
  void *library = system_find_open_library(file->name);
  if (!library) {
    char path[SYSTEM_PATH_BYTES];
    TRY(find_file(file, binary, file->name, path));
    library = system_open_library(path, &error);
  }
  has_runtime = library != NULL;
#define FIND(name)                                                                                                     \
  has_runtime = has_runtime && (runtime.name = (__typeof__(runtime.name))system_find_function(library, "hyb_" #name));
  RUNTIME_FUNCTIONS(FIND)
#undef FIND
  if (has_runtime) return HYBRIDIZER_OK;
  return hyb_host_fail(HYBRIDIZER_ERROR_LOAD, "cannot load the runtime, which belongs beside %s: %s", binary, error);
}

static const HybHostFile *satellite_of(const HybHostTarget *target, const char *flavor) {
  for (const HybHostFile *file = target->satellites; file->name; file++)
    if (strcmp(file->name, flavor) == 0) return file;
  return NULL;
}

/* A target asks as HybRunner.Cuda() does if it has that flavor, and otherwise as HybRunner.AutoCPU(). */
static HybridizerStatus choose_satellite(const HybHostTarget *target, const HybHostFile **file) {
  HybFlavorSearch search;
  const char *wanted = satellite_of(target, "CUDA") ? "CUDA" : "AUTOCPU";
  TRY(hyb_host_check(runtime.flavor_search_begin(wanted, system_variable("HYBRIDIZER_FLAVOR"), &search)));
  for (int32_t i = 0; i < search.count && !*file; i++) *file = satellite_of(target, search.flavors[i]);
  return hyb_host_check(runtime.flavor_search_end(&search, *file != NULL));
}

static HybridizerStatus load(HybHostTarget *target) {
  char binary[SYSTEM_PATH_BYTES];
  if (!system_library_path(target, binary))
    return hyb_host_fail(HYBRIDIZER_ERROR_LOAD, "cannot tell which folder holds %s: %s", target->name, strerror(errno));
  if (!has_runtime) TRY(open_runtime(&target->runtime, binary));
  const HybHostFile *file = NULL;
  HybridizerStatus status = choose_satellite(target, &file);
  if (!file) return status;

  char name[SYSTEM_PATH_BYTES];
  char path[SYSTEM_PATH_BYTES];
  HybSatellite *satellite = NULL;
  (void)snprintf(name, sizeof name, "%s_%s.dll", target->name, file->name);
  TRY(find_file(file, binary, name, path));
  TRY(hyb_host_check(runtime.satellite_load(path, file->name, &satellite)));
  for (const HybHostAssembly *assembly = target->assemblies; assembly->name; assembly++)
    TRY(hyb_host_check(runtime.satellite_check_assembly(satellite, assembly->name, assembly->mvid, binary)));
  /* A GPU that cannot run the satellite counts as none. Any other failure comes again at the launch. */
  if (!*system_variable("HYBRIDIZER_FLAVOR") && runtime.satellite_prepare(satellite) == HYB_ERROR_ARCHITECTURE &&
      runtime.give_up_gpu())
    return load(target);
  const HybHostFile *text = &target->text_program;
  TRY(hyb_host_check(runtime.program_open(satellite, text->start, text->end - text->start, &target->program)));
  target->is_on_gpu = strcmp(file->name, "CUDA") == 0;
  __atomic_store_n(&target->loaded, satellite, __ATOMIC_RELEASE);
  return HYBRIDIZER_OK;
}

HybridizerStatus hyb_host_load(HybHostTarget *target) {
  if (__atomic_load_n(&target->loaded, __ATOMIC_ACQUIRE)) return HYBRIDIZER_OK;
  system_lock(&loading_lock);
  HybridizerStatus status = target->loaded ? HYBRIDIZER_OK : load(target);
  system_unlock(&loading_lock);
  return status;
}

const char *hyb_host_flavor(HybHostTarget *target) {
  return hyb_host_load(target) == HYBRIDIZER_OK ? runtime.satellite_manifest(target->loaded)->flavor : NULL;
}
