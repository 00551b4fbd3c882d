/* satellite.c: loading a satellite's file, as manifest/format.h describes it. No code is loaded until the manifest has
 * been read and has shown that this runtime and this processor can run it. */
#include "satellites/satellite.h"

#include "profile/spans.h"
#include "support/report.h"
#include "support/settings.h"
#include "system/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* As hybridizer/legacy.h defines it. */
typedef const void *(*ImageFunction)(const char **architectures);

static Lock lock = LOCK_INITIALIZER;
static _Atomic(HybSatellite *) satellites; /* only grows, so readers need no lock */

SYSTEM_IN_FORKED_CHILD(unlock_satellites) {
  lock = (Lock)LOCK_INITIALIZER;
}

static HybStatus refuse(const char *path, const char *problem) {
  return FAIL(HYB_ERROR_LOAD, "cannot load the satellite %s: %s", path, problem);
}

static HybStatus out_of_memory(const char *path) {
  return FAIL(HYB_ERROR_MEMORY, "out of memory while loading %s", path);
}

static HybStatus check_flavor(const HybManifest *manifest, const char *path, const char *flavor) {
  if (!hyb_processor_runs(manifest->flavor))
    return FAIL(HYB_ERROR_LOAD, "cannot load the satellite %s: this processor cannot run the %s flavor", path,
                manifest->flavor);
  if (flavor != NULL && strcmp(manifest->flavor, flavor) != 0)
    return FAIL(HYB_ERROR_LOAD, "%s holds the flavor %s, not %s", path, manifest->flavor, flavor);
  return HYB_OK;
}

static HybStatus find_cpu_kernels(HybSatellite *satellite) {
  for (int32_t i = 0; i < satellite->manifest->entry_point_count; i++) {
    const HybEntryPoint *entry = &satellite->manifest->entry_points[i];
    satellite->cpu_kernels[i] = (HybCpuKernel)system_find_function(satellite->library.handle, entry->symbol);
    if (satellite->cpu_kernels[i] == NULL)
      return FAIL(HYB_ERROR_LOAD, "%s lacks the code of %s: rebuild it", satellite->path, entry->name);
  }
  return HYB_OK;
}

static HybStatus find_image(HybSatellite *satellite) {
  ImageFunction image = (ImageFunction)system_find_function(satellite->library.handle, "hybridizer_image");
  if (image == NULL) return refuse(satellite->path, "it lacks its GPU code; rebuild it");
  satellite->image = image(&satellite->decoded.manifest.architectures);
  return HYB_OK;
}

static HybStatus open_library(HybSatellite *satellite, MappedFile file) {
  const char *error = library_open(&satellite->library, satellite->path, file, satellite->is_copy);
  if (error != NULL) return refuse(satellite->path, error);
  /* The file may have been replaced just now, or the loader may still hold an earlier one of this name. */
  const void *block = system_find_data(satellite->library.handle, MANIFEST_SYMBOL);
  if (block == NULL || memcmp(block, &satellite->decoded.header, sizeof(ManifestHeader)) != 0)
    return refuse(satellite->path, "the code that this process has under that name is not the file's; start it again");
  return satellite->is_cuda ? find_image(satellite) : find_cpu_kernels(satellite);
}

/* Each GPU takes it when it is first used, and by then a build may have replaced the file. */
static HybStatus copy_image(HybSatellite *satellite, MappedFile file) {
  size_t size = satellite->manifest->image.size;
  void *image = malloc(size);
  if (image == NULL) return out_of_memory(satellite->path);
  satellite->image = memcpy(image, file.bytes, size);
  return HYB_OK;
}

void satellite_destroy(HybSatellite *satellite) {
  if (satellite->library.handle == NULL) free((void *)satellite->image);
  library_close(&satellite->library);
  library_close(&satellite->cub_library);
  manifest_release(&satellite->decoded);
  free(satellite->path);
  free(satellite->real_path);
  free(satellite);
}

/* Leaves `*created` for the caller to destroy, also after a failure. */
static HybStatus create(MappedFile file, const char *path, const char *real_path, const char *flavor, bool is_copy,
                        HybSatellite **created) {
  DecodedManifest decoded;
  const char *problem = manifest_read(file.bytes, file.size, &decoded);
  if (problem != NULL) return refuse(path, problem);
  size_t kernel_count = (size_t)decoded.manifest.entry_point_count;
  HybSatellite *satellite = *created = calloc(1, sizeof *satellite + kernel_count * sizeof(HybCpuKernel));
  if (satellite == NULL) {
    manifest_release(&decoded);
    return out_of_memory(path);
  }
  satellite->decoded = decoded;
  satellite->manifest = &satellite->decoded.manifest;
  satellite->is_cuda = strcmp(decoded.manifest.flavor, "CUDA") == 0;
  satellite->is_copy = is_copy;
  satellite->path = system_copy_string(path);
  satellite->real_path = system_copy_string(real_path);
  if (satellite->path == NULL || satellite->real_path == NULL) return out_of_memory(path);
  TRY(check_flavor(satellite->manifest, path, flavor));
  return satellite->is_cuda && decoded.manifest.image.size > 0 ? copy_image(satellite, file)
                                                               : open_library(satellite, file);
}

static HybSatellite *find_loaded(const char *real_path) {
  HybSatellite *found = satellites;
  while (found != NULL && strcmp(found->real_path, real_path) != 0) found = found->next;
  return found;
}

/* Another thread may have been quicker, and then its satellite is the one that stays. */
static void publish(HybSatellite *satellite) {
  system_lock(&lock);
  bool is_first = find_loaded(satellite->real_path) == NULL;
  if (is_first) {
    satellite->next = satellites;
    satellites = satellite;
  }
  system_unlock(&lock);
  if (!is_first) satellite_destroy(satellite);
}

static HybStatus load(const char *path, const char *real_path, const char *flavor, bool is_copy,
                      HybSatellite **loaded) {
  TRY(settings_check());
  TRY(spans_open());
  MappedFile file;
  if (!system_map_file(path, &file)) return refuse(path, strerror(errno));
  HybSatellite *satellite = NULL;
  HybStatus status = create(file, path, real_path, flavor, is_copy, &satellite);
  system_unmap_file(file);
  if (status != HYB_OK) {
    if (satellite != NULL) satellite_destroy(satellite);
    return status;
  }
  report_step("loaded %s: flavor %s, %d entry points", path, satellite->manifest->flavor,
              satellite->manifest->entry_point_count);
  *loaded = satellite;
  return HYB_OK;
}

/* A file that exists only in memory has no real path. */
static const char *identify(const char *path, char room[SYSTEM_PATH_BYTES]) {
  return system_real_path(path, room) ? room : path;
}

HybStatus hyb_satellite_load(const char *path, const char *flavor, HybSatellite **satellite) {
  *satellite = NULL;
  char room[SYSTEM_PATH_BYTES];
  const char *real_path = identify(path, room);
  HybSatellite *found = find_loaded(real_path);
  if (found == NULL) {
    TRY(load(path, real_path, flavor, false, &found));
    publish(found);
    found = find_loaded(real_path);
  }
  TRY(check_flavor(found->manifest, path, flavor));
  *satellite = found;
  return HYB_OK;
}

HybStatus hyb_satellite_open(const char *path, const char *flavor, HybSatellite **satellite) {
  *satellite = NULL;
  char room[SYSTEM_PATH_BYTES];
  return load(path, identify(path, room), flavor, true, satellite);
}

const HybManifest *hyb_satellite_manifest(const HybSatellite *satellite) {
  return satellite->manifest;
}

HybStatus hyb_satellite_check_assembly(const HybSatellite *satellite, const char *name, const char *mvid,
                                       const char *path) {
  for (int32_t i = 0; i < satellite->manifest->assembly_count; i++) {
    const HybAssembly *assembly = &satellite->manifest->assemblies[i];
    if (assembly->is_library || strcmp(assembly->name, name) != 0) continue;
    if (strcmp(assembly->mvid, mvid) == 0) return HYB_OK;
    return FAIL(HYB_ERROR_STALE, "%s is stale: it was made from another build of %s (MVID %s, now %s); rebuild it",
                satellite->path, path, assembly->mvid, mvid);
  }
  return FAIL(HYB_ERROR_STALE, "%s is stale or belongs to another program: it was not made from %s; rebuild it",
              satellite->path, path);
}
