#include "system/paths.h"

#include "system/environment.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(SYSTEM_PATH_BYTES >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

bool system_is_absolute(const char *path) {
  return path[0] == '/';
}

const char *system_file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows writes to it */
char *system_use_slashes(char *path) {
  return path;
}

static inline bool path_fits(int length) {
  if (length >= SYSTEM_PATH_BYTES) errno = ENAMETOOLONG;
  return length < SYSTEM_PATH_BYTES;
}

bool system_path_beside(const char *file, const char *name, char path[SYSTEM_PATH_BYTES]) {
  return path_fits(snprintf(path, SYSTEM_PATH_BYTES, "%.*s%s", (int)(system_file_name(file) - file), file, name));
}

bool system_real_path(const char *path, char real[SYSTEM_PATH_BYTES]) {
  return realpath(path, real) != NULL;
}

/* The link can be read even after an update has replaced the file. */
bool system_program_path(char path[SYSTEM_PATH_BYTES]) {
  ssize_t length = readlink("/proc/self/exe", path, SYSTEM_PATH_BYTES - 1);
  if (length >= 0) path[length] = '\0';
  return length >= 0;
}

static inline bool is_program(const char *path) {
  struct stat status;
  return access(path, X_OK) == 0 && stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool system_search_program(const char *name, char path[SYSTEM_PATH_BYTES]) {
  if (strchr(name, '/')) return path_fits(snprintf(path, SYSTEM_PATH_BYTES, "%s", name)) && is_program(path);
  for (const char *folder = system_variable("PATH"); *folder;) {
    int length = (int)strcspn(folder, SYSTEM_PATH_SEPARATOR);
    if (length > 0 && path_fits(snprintf(path, SYSTEM_PATH_BYTES, "%.*s/%s", length, folder, name)) && is_program(path))
      return true;
    folder += length + (folder[length] != '\0');
  }
  errno = ENOENT;
  return false;
}

bool system_search_program_folder(const char *name, char folder[SYSTEM_PATH_BYTES]) {
  char program[SYSTEM_PATH_BYTES];
  if (!system_search_program(name, program) || !system_real_path(program, folder)) return false;
  *strrchr(folder, '/') = '\0';
  return true;
}
