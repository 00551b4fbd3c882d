#include "satellites/cub_library.h"

#include "system/system.h"

#include <stdio.h>

enum { MOST_SYMBOL_BYTES = 128 };

static Lock lock = LOCK_INITIALIZER;

static void *open_checked(const char *path, HybDigest wanted, const char **problem) {
  MappedFile file;
  *problem = "it is missing or cannot be read";
  if (!system_map_file(path, &file)) return NULL;
  bool is_same = manifest_describes(wanted, file.bytes, file.size);
  system_unmap_file(file);
  *problem = "it is stale or damaged";
  return is_same ? system_open_file_library(path, problem) : NULL;
}

static void *open_library(const HybSatellite *satellite) {
  char path[SYSTEM_PATH_BYTES + sizeof HYB_CUB_LIBRARY_ENDING];
  (void)snprintf(path, sizeof path, MANIFEST_CUB_PATH(satellite->real_path));
  const char *problem = NULL;
  void *library = open_checked(path, satellite->manifest->cub_library, &problem);
  if (library == NULL)
    (void)fprintf(stderr, "hybridizer: primitives use their slower C# kernels in place of %s: %s\n", path, problem);
  return library;
}

HybCubRoutine cub_library_find(HybSatellite *satellite, const char *name) {
  if (satellite->manifest->cub_library.size == 0) return NULL;
  system_lock(&lock);
  if (!satellite->has_sought_cub) satellite->cub_library = open_library(satellite);
  satellite->has_sought_cub = true;
  system_unlock(&lock);
  if (satellite->cub_library == NULL) return NULL;
  char symbol[MOST_SYMBOL_BYTES];
  (void)snprintf(symbol, sizeof symbol, HYB_CUB_PREFIX "%s", name);
  return (HybCubRoutine)system_find_function(satellite->cub_library, symbol);
}
