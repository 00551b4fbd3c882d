#include "satellites/cub_library.h"

#include "support/report.h"
#include "system/system.h"

#include <stdio.h>

enum { MOST_SYMBOL_BYTES = 128 };

static Lock lock = LOCK_INITIALIZER;

/* Gives why it failed, or null. */
static const char *open_checked(HybSatellite *satellite, const char *path) {
  MappedFile file;
  if (!system_map_file(path, &file)) return "it is missing or cannot be read";
  const char *problem = manifest_describes(satellite->manifest->cub_library, file.bytes, file.size)
                            ? library_open(&satellite->cub_library, path, file, satellite->is_copy)
                            : "it is stale or damaged";
  system_unmap_file(file);
  return problem;
}

static void open_library(HybSatellite *satellite) {
  char path[SYSTEM_PATH_BYTES + sizeof HYB_CUB_LIBRARY_ENDING];
  (void)snprintf(path, sizeof path, MANIFEST_CUB_PATH(satellite->real_path));
  const char *problem = open_checked(satellite, path);
  if (problem != NULL) report_notice("primitives use their slower C# kernels in place of %s: %s", path, problem);
}

HybCubRoutine cub_library_find(HybSatellite *satellite, const char *name) {
  if (satellite->manifest->cub_library.size == 0) return NULL;
  system_lock(&lock);
  if (!satellite->has_sought_cub) open_library(satellite);
  satellite->has_sought_cub = true;
  system_unlock(&lock);
  if (satellite->cub_library.handle == NULL) return NULL;
  char symbol[MOST_SYMBOL_BYTES];
  (void)snprintf(symbol, sizeof symbol, HYB_CUB_PREFIX "%s", name);
  return (HybCubRoutine)system_find_function(satellite->cub_library.handle, symbol);
}
