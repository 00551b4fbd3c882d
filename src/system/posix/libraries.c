#include "system/libraries.h"

#include "system/paths.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void *system_open_library(const char *name, const char **error) {
  void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (!library) *error = dlerror();
  return library;
}

void *system_open_file_library(const char *path, const char **error) {
  /* dlopen would look for a path without a slash in the system's folders. */
  char real[SYSTEM_PATH_BYTES];
  if (system_real_path(path, real)) return system_open_library(real, error);
  /* A file that exists only in memory has no real path. */
  if (system_is_absolute(path) && access(path, R_OK) == 0) return system_open_library(path, error);
  *error = strerror(errno);
  return NULL;
}

void *system_find_open_library(const char *name) {
  return dlopen(name, RTLD_NOW | RTLD_NOLOAD);
}

void system_close_library(void *library) {
  dlclose(library);
}

void *system_find_data(void *library, const char *symbol) {
  return dlsym(library, symbol);
}

SystemFunction system_find_function(void *library, const char *symbol) {
  union {
    void *data;
    SystemFunction function;
  } found = {.data = dlsym(library, symbol)};
  return found.function;
}

bool system_is_in_library(const void *address) {
  Dl_info symbol;
  return dladdr(address, &symbol) != 0;
}

bool system_library_path(const void *address, char path[SYSTEM_PATH_BYTES]) {
  char found[2 * SYSTEM_PATH_BYTES];
  Dl_info symbol;
  struct link_map *library = NULL;
  /* A library's own name may be relative to a folder that the program has since left; its origin is not. */
  if (!dladdr1(address, &symbol, (void **)&library, RTLD_DL_LINKMAP) || !*library->l_name ||
      dlinfo(library, RTLD_DI_ORIGIN, found) != 0)
    return system_program_path(path);
  (void)snprintf(found + strlen(found), SYSTEM_PATH_BYTES, "/%s", system_file_name(library->l_name));
  return system_real_path(found, path);
}

/* The descriptor stays open, since the loader knows a library by its path. */
bool system_unpack_library(const char *name, const void *bytes, size_t size, char path[SYSTEM_PATH_BYTES]) {
  int descriptor = memfd_create(name, MFD_CLOEXEC);
  if (descriptor < 0) return false;
  /* A debugger would take "self" for itself, and wait for ever to read one of its own pipes. */
  char process[sizeof "4294967296"] = "self";
  ssize_t length = readlink("/proc/self", process, sizeof process - 1);
  if (length > 0) process[length] = '\0';
  (void)snprintf(path, SYSTEM_PATH_BYTES, "/proc/%s/fd/%d", process, descriptor);
  if (write(descriptor, bytes, size) == (ssize_t)size) return true;
  close(descriptor);
  return false;
}

/* The loader may keep the library. Then the descriptor stays too, or the next with its number would get this code. */
void system_close_unpacked_library(void *library, const char *path) {
  if (library) dlclose(library);
  void *kept = library ? system_find_open_library(path) : NULL;
  if (!kept) close((int)strtol(system_file_name(path), NULL, 10));
}
