/* libraries.h: shared libraries. */
#ifndef SYSTEM_LIBRARIES_H
#define SYSTEM_LIBRARIES_H

#include "system/platform.h"

typedef void (*SystemFunction)(void);

/* Each gives null on failure, with the cause in `*error`. The first takes any path. The second takes an absolute one,
 * or a name to search for. */
SYSTEM_API void *system_open_file_library(const char *path, const char **error);
SYSTEM_API void *system_open_library(const char *name, const char **error);
/* Null unless the process has loaded a library of that name. */
SYSTEM_API void *system_find_open_library(const char *name);
SYSTEM_API void system_close_library(void *library);

/* Null if the library does not export it. */
SYSTEM_API void *system_find_data(void *library, const char *symbol);
SYSTEM_API SystemFunction system_find_function(void *library, const char *symbol);

/* Whether the address belongs to the program or to a library. */
SYSTEM_API bool system_is_in_library(const void *address);
/* The real path of the one that it belongs to. */
SYSTEM_API bool system_library_path(const void *address, char path[SYSTEM_PATH_BYTES]);

/* Makes a file with these bytes that can be loaded as a library, and goes after the process has ended. */
SYSTEM_API bool system_unpack_library(const char *name, const void *bytes, size_t size, char path[SYSTEM_PATH_BYTES]);
/* Closes the library, unless that is null, and removes the unpacked file. */
SYSTEM_API void system_close_unpacked_library(void *library, const char *path);

#endif
