#include "system/libraries.h"

#include "system/files.h"
#include "system/paths.h"
#include "system/windows/win32.h"

static inline const char *describe_failure(DWORD error) {
  switch (error) {
  case ERROR_MOD_NOT_FOUND: return "it, or a DLL that it needs, was not found";
  case ERROR_PROC_NOT_FOUND: return "a DLL that it needs lacks one of its functions";
  case ERROR_BAD_EXE_FORMAT: return "it is damaged, or is not a DLL for Windows x64";
  case ERROR_DLL_INIT_FAILED: return "its initialization failed";
  default: return strerror(errno_of(error));
  }
}

static inline void *load_library(const wchar_t *name, DWORD flags, const char **error) {
  /* Otherwise a damaged file brings up a dialog. */
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  HMODULE library = LoadLibraryExW(name, NULL, flags);
  if (!library) *error = describe_failure(GetLastError());
  SetThreadErrorMode(mode, NULL);
  return library;
}

/* The DLLs that it needs may lie beside it. */
void *system_open_file_library(const char *path, const char **error) {
  WidePath wide;
  if (system_file_exists(path) && wide_path(path, wide))
    return load_library(wide, LOAD_WITH_ALTERED_SEARCH_PATH, error);
  *error = strerror(errno);
  return NULL;
}

void *system_open_library(const char *name, const char **error) {
  if (system_is_absolute(name)) return system_open_file_library(name, error);
  wchar_t *wide = widen(name);
  void *library = load_library(wide, 0, error);
  free(wide);
  return library;
}

void *system_find_open_library(const char *name) {
  HMODULE library = NULL;
  wchar_t *wide = widen(name);
  if (wide) GetModuleHandleExW(0, wide, &library);
  free(wide);
  return library;
}

void system_close_library(void *library) {
  FreeLibrary(library);
}

void *system_find_data(void *library, const char *symbol) {
  return (void *)GetProcAddress(library, symbol);
}

SystemFunction system_find_function(void *library, const char *symbol) {
  return (SystemFunction)GetProcAddress(library, symbol);
}

static inline HMODULE library_at(const void *address) {
  HMODULE library = NULL;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, address,
                     &library);
  return library;
}

bool system_is_in_library(const void *address) {
  return address && library_at(address);
}

bool system_library_path(const void *address, char path[SYSTEM_PATH_BYTES]) {
  WidePath wide;
  return length_fits(GetModuleFileNameW(library_at(address), wide, SYSTEM_PATH_BYTES)) && narrow_path(wide, path) &&
         system_real_path(path, path);
}

static inline bool join_path(const char *folder, const char *name, char path[SYSTEM_PATH_BYTES]) {
  return length_fits((DWORD)snprintf(path, SYSTEM_PATH_BYTES, "%s/%s", folder, name));
}

static inline void remove_unpacked_file(void *folder, const char *name) {
  char path[SYSTEM_PATH_BYTES];
  if (join_path(folder, name, path)) system_remove_file(path);
}

static inline void remove_if_abandoned(void *parent, const char *name) {
  char folder[SYSTEM_PATH_BYTES], *end = NULL;
  DWORD process = strtoul(name, &end, 10);
  if (end == name || *end != '-' || !has_ended(process) || !join_path(parent, name, folder)) return;
  system_visit_directory(folder, remove_unpacked_file, folder);
  system_remove_empty_directory(folder);
}

/* A process cannot remove a library that it has loaded, so each clears away those of the processes that have ended.
 * The file is TEMP/hybridizer-libraries/PROCESS-NUMBER/NAME. */
bool system_unpack_library(const char *name, const void *bytes, size_t size, char path[SYSTEM_PATH_BYTES]) {
  WidePath wide;
  char temporary[SYSTEM_PATH_BYTES], parent[SYSTEM_PATH_BYTES], folder[SYSTEM_PATH_BYTES];
  if (!length_fits(GetTempPathW(SYSTEM_PATH_BYTES, wide)) || !narrow_path(wide, temporary) ||
      !system_path_beside(temporary, "hybridizer-libraries", parent))
    return false;
  system_make_directory(parent);
  system_visit_directory(parent, remove_if_abandoned, parent);
  for (int number = 0;; number++) {
    if (!length_fits((DWORD)snprintf(folder, sizeof folder, "%s/%lu-%d", parent, GetCurrentProcessId(), number)))
      return false;
    if (system_make_directory(folder)) break;
    if (errno != EEXIST) return false;
  }
  FILE *file = join_path(folder, name, path) ? system_open_to_write(path) : NULL;
  if (!file) return false;
  bool written = fwrite(bytes, 1, size, file) == size;
  return fclose(file) == 0 && written;
}

void system_close_unpacked_library(void *library, const char *path) {
  char folder[SYSTEM_PATH_BYTES];
  if (library) FreeLibrary(library);
  system_remove_file(path);
  (void)snprintf(folder, sizeof folder, "%.*s", (int)(system_file_name(path) - path - 1), path);
  system_remove_empty_directory(folder);
}
