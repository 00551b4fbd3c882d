/* paths.h: taking paths apart, and finding files. */
#ifndef SYSTEM_PATHS_H
#define SYSTEM_PATHS_H

#include "system/platform.h"

SYSTEM_API bool system_is_absolute(const char *path);
/* What follows the last separator. */
SYSTEM_API const char *system_file_name(const char *path);
/* Turns the system's own separators into slashes, in place. */
SYSTEM_API char *system_use_slashes(char *path);
/* Gives FOLDER/NAME, where FOLDER is the one that holds `file`. */
SYSTEM_API bool system_path_beside(const char *file, const char *name, char path[SYSTEM_PATH_BYTES]);

/* Absolute and free of links. Fails if there is no such file. */
SYSTEM_API bool system_real_path(const char *path, char real[SYSTEM_PATH_BYTES]);
/* The real path of the running program. */
SYSTEM_API bool system_program_path(char path[SYSTEM_PATH_BYTES]);
/* The program that a command would start. A name without a folder is looked for on PATH. */
SYSTEM_API bool system_search_program(const char *name, char path[SYSTEM_PATH_BYTES]);
/* The folder that holds that program, once links have been followed. */
SYSTEM_API bool system_search_program_folder(const char *name, char folder[SYSTEM_PATH_BYTES]);

#endif
