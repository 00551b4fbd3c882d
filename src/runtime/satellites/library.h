/* library.h: a shared library of a satellite's, loaded in place or from a copy. */
#ifndef RUNTIME_SHARED_LIBRARY_H
#define RUNTIME_SHARED_LIBRARY_H

#include "system/system.h"

typedef struct {
  void *handle;    /* null unless it is open */
  char *copy_path; /* null if it is in place */
} SharedLibrary;

/* `file` is the mapping of `path`. Gives why it failed, or null. Close it either way. */
const char *library_open(SharedLibrary *library, const char *path, MappedFile file, bool makes_copy);
void library_close(SharedLibrary *library);

#endif
