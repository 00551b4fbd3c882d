#include "libraries/search.h"

#include "gpu/device.h"
#include "support/report.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  const char *name;
  char file[64];
  const char *root; /* the one being searched */
  void *library;
} Search;

static void try_folder(Search *search, const char *root, const char *folder) {
  char path[SYSTEM_PATH_BYTES];
  const char *problem = NULL;
  if (search->library != NULL) return;
  int length = snprintf(path, sizeof path, "%s/%s/%s", root, folder, search->file);
  if (length >= SYSTEM_PATH_BYTES || !system_file_exists(path)) return;
  search->library = system_open_file_library(path, &problem);
  report_step("%s: %s", path, search->library != NULL ? "opened" : problem);
}

/* pip gives each library a folder in CUDA 12, and all of them one in CUDA 13. */
static void try_python_packages(Search *search, const char *python) {
  const char *const packages[] = {"cu13", search->name};
  for (size_t i = 0; i < sizeof packages / sizeof *packages; i++) {
    char folder[SYSTEM_PATH_BYTES];
    const char *inner = !SYSTEM_IS_WINDOWS ? "lib" : i == 0 ? "bin/x86_64" : "bin";
    (void)snprintf(folder, sizeof folder, "lib/%s/site-packages/nvidia/%s/%s", python, packages[i], inner);
    try_folder(search, search->root, folder);
  }
}

static void try_if_python(void *search, const char *name) {
  if (strncmp(name, "python3", strlen("python3")) == 0) try_python_packages(search, name);
}

/* A folder of libraries, a toolkit, or an environment of conda's or Python's. */
static void try_root(Search *search, const char *root) {
  static const char *const folders[] = {".", "lib64", "lib", "bin/x64", "bin", "Library/bin/x64", "Library/bin"};
  if (search->library != NULL || root[0] == '\0') return;
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) try_folder(search, root, folders[i]);
  char libraries[SYSTEM_PATH_BYTES];
  (void)snprintf(libraries, sizeof libraries, "%s/lib", root);
  search->root = root;
  if (SYSTEM_IS_WINDOWS) try_python_packages(search, ".");
  else system_visit_directory(libraries, try_if_python, search);
}

static void try_everywhere(Search *search) {
  static const char *const variables[] = {"CUDAToolkit_ROOT", "CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX", "VIRTUAL_ENV"};
  char own[SYSTEM_PATH_BYTES], folder[SYSTEM_PATH_BYTES];
  const char *problem = NULL;
  search->library = system_open_library(search->file, &problem);
  if (search->library != NULL) report_step("%s: opened", search->file);
  if (system_library_path(variables, own) && system_path_beside(own, ".", folder)) try_folder(search, folder, ".");
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) try_root(search, system_variable(variables[i]));
  if (system_search_program_folder("nvcc", own) && system_path_beside(own, ".", folder)) try_root(search, folder);
  if (SYSTEM_IS_WINDOWS) return;
  try_root(search, "/usr/local/cuda");
  try_root(search, "/opt/cuda");
}

/* CUDA 13 has no code for architectures 70 and 72. */
static bool runs_cuda_13(void) {
  HybDeviceProperties gpu;
  for (int32_t ordinal = 0; ordinal < device_count(); ordinal++)
    if (device_describe(ordinal, &gpu) != CUDA_SUCCESS || gpu.major * 10 + gpu.minor < 75) return false;
  return driver_version() >= 13000;
}

void *library_search(const char *name, int version_in_13, int version_in_12) {
  const char *chosen = system_variable("HYBRIDIZER_CUDA_LIBRARIES");
  if (strcmp(chosen, "0") == 0) return NULL;
  const int versions[] = {version_in_13, version_in_12};
  Search search = {.name = name};
  for (int i = runs_cuda_13() ? 0 : 1; i < 2 && search.library == NULL; i++) {
    (void)snprintf(search.file, sizeof search.file, SYSTEM_IS_WINDOWS ? "%s64_%d.dll" : "lib%s.so.%d", name,
                   versions[i]);
    if (chosen[0] != '\0') try_root(&search, chosen);
    else try_everywhere(&search);
  }
  if (search.library == NULL) report_step("found no %s that this driver can run", name);
  return search.library;
}
