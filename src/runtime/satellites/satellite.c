/* satellite.c: loading a satellite's file and checking that it belongs to this runtime and to the program. */
#include "satellites/satellite.h"

#include "elf/truncation.h"
#include "profile/spans.h"
#include "satellites/processor.h"
#include "support/report.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

static Lock lock = LOCK_INITIALIZER;
static HybSatellite *satellites;

static HybStatus check_manifest(const HybManifest *manifest, const char *path, const char *flavor) {
  if (manifest == NULL) return FAIL(HYB_ERROR_LOAD, "%s is not a Hybridizer satellite: it has no manifest", path);
  if (manifest->version != HYB_MANIFEST_VERSION)
    return FAIL(HYB_ERROR_LOAD,
                "%s was built by another version of Hybridizer (its manifest has version %d, and this runtime reads "
                "version %d): rebuild it",
                path, manifest->version, HYB_MANIFEST_VERSION);
  if (flavor != NULL && strcmp(manifest->flavor, flavor) != 0)
    return FAIL(HYB_ERROR_LOAD, "%s holds the flavor %s, not %s", path, manifest->flavor, flavor);
  return HYB_OK;
}

static HybStatus find_cpu_kernels(HybSatellite *satellite) {
  for (int32_t i = 0; i < satellite->manifest->entry_point_count; i++) {
    const HybEntryPoint *entry = &satellite->manifest->entry_points[i];
    satellite->cpu_kernels[i] = (HybCpuKernel)system_find_function(satellite->library, entry->symbol);
    if (satellite->cpu_kernels[i] == NULL)
      return FAIL(HYB_ERROR_LOAD, "%s lacks the code of %s: rebuild it", satellite->path, entry->name);
  }
  return HYB_OK;
}

/* The lock is held. */
static HybStatus find_or_add(void *library, const HybManifest *manifest, const char *path, HybSatellite **found) {
  for (*found = satellites; *found != NULL; *found = (*found)->next)
    if ((*found)->library == library) return HYB_OK;
  HybSatellite *satellite = calloc(1, sizeof *satellite + (size_t)manifest->entry_point_count * sizeof(HybCpuKernel));
  char *own_path = strdup(path);
  HybStatus status = HYB_OK;
  if (satellite == NULL || own_path == NULL) {
    status = FAIL(HYB_ERROR_MEMORY, "out of memory while loading %s", path);
  } else {
    satellite->library = library;
    satellite->path = own_path;
    satellite->manifest = manifest;
    satellite->is_cuda = strcmp(manifest->flavor, "CUDA") == 0;
    if (!satellite->is_cuda) status = find_cpu_kernels(satellite);
  }
  if (status != HYB_OK) {
    free(own_path);
    free(satellite);
    return status;
  }
  satellite->next = satellites;
  *found = satellites = satellite;
  report_step("loaded %s: flavor %s, %d entry points", path, manifest->flavor, manifest->entry_point_count);
  return HYB_OK;
}

HybStatus hyb_satellite_load(const char *path, const char *flavor, HybSatellite **satellite) {
  *satellite = NULL;
  TRY(settings_check());
  TRY(spans_open());
  if (elf_examine(path) == ELF_TRUNCATED)
    return FAIL(HYB_ERROR_LOAD, "cannot load the satellite %s: it ends too soon; copy it again, or rebuild it", path);
  TRY(processor_check_satellite(path, flavor));
  const char *error = NULL;
  void *library = system_open_file_library(path, &error);
  if (library == NULL) return FAIL(HYB_ERROR_LOAD, "cannot load the satellite %s: %s", path, error);
  const HybManifest *manifest = system_find_data(library, "hybridizer_manifest");
  HybStatus status = check_manifest(manifest, path, flavor);
  if (status == HYB_OK) {
    system_lock(&lock);
    status = find_or_add(library, manifest, path, satellite);
    system_unlock(&lock);
  }
  if (status != HYB_OK) system_close_library(library);
  return status;
}

const HybManifest *hyb_satellite_manifest(const HybSatellite *satellite) {
  return satellite->manifest;
}

HybStatus hyb_satellite_check_assembly(const HybSatellite *satellite, const char *name, const char *mvid,
                                       const char *path) {
  for (int32_t i = 0; i < satellite->manifest->assembly_count; i++) {
    const HybAssembly *assembly = &satellite->manifest->assemblies[i];
    if (strcmp(assembly->name, name) != 0) continue;
    if (strcmp(assembly->mvid, mvid) == 0) return HYB_OK;
    return FAIL(HYB_ERROR_STALE, "%s is stale: it was made from another build of %s (MVID %s, now %s); rebuild it",
                satellite->path, path, assembly->mvid, mvid);
  }
  return FAIL(HYB_ERROR_STALE, "%s is stale or belongs to another program: it was not made from %s; rebuild it",
              satellite->path, path);
}

HybStatus hyb_satellite_prepare(HybSatellite *satellite) {
  Module *module = NULL;
  return satellite->is_cuda ? module_open(satellite, &module) : HYB_OK;
}
