#include "satellites/library.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The loader would give the earlier library for a path that it knows, and Windows locks a loaded file. */
const char *library_open(SharedLibrary *library, const char *path, MappedFile file, bool makes_copy) {
  const char *error = NULL;
  char copy[SYSTEM_PATH_BYTES];
  if (!makes_copy) {
    library->handle = system_open_file_library(path, &error);
    return error;
  }
  if (!system_unpack_library(system_file_name(path), file.bytes, file.size, copy)) return strerror(errno);
  library->copy_path = system_copy_string(copy);
  if (library->copy_path == NULL) return strerror(ENOMEM);
  library->handle = system_open_library(copy, &error);
  return error;
}

void library_close(SharedLibrary *library) {
  if (library->copy_path != NULL)
    system_close_unpacked_library(library->handle, library->copy_path);
  else if (library->handle != NULL)
    system_close_library(library->handle);
  free(library->copy_path);
}
