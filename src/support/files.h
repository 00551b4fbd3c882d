/* files.h: paths in an arena, and files that are replaced in one step, on top of the system layer.
 * Failures leave the cause in errno. */
#ifndef HYBRIDIZER_FILES_H
#define HYBRIDIZER_FILES_H

#include "support/arena.h"
#include "system/files.h"
#include "system/paths.h"

/* A file is written as PATH.PROCESS and this, and then renamed. */
#define PARTIAL_ENDING ".hyb-partial"

bool system_has_contents(const char *path, const char *bytes, size_t size);
/* Replaces the file in one step, so that no reader and no interrupted build meets half of it. `modified` is its time
 * in nanoseconds, or null for the present. */
bool system_replace_file(Arena *arena, const char *path, const char *bytes, size_t size, const int64_t *modified);
/* The same, but leaves the file alone if it already has these bytes. */
bool system_update_file(Arena *arena, const char *path, const char *bytes, size_t size);
bool system_make_directories(Arena *arena, const char *path);
const char *system_directory_of(Arena *arena, const char *path);
/* Null if there is no such file. */
const char *system_absolute_path(Arena *arena, const char *path);
/* The folder of the running program, or null. */
const char *system_program_directory(Arena *arena);
/* From DOTNET_ROOT, or else from the dotnet on PATH; or null. */
const char *system_dotnet_root(Arena *arena);
/* The names in it, in any order; none if it cannot be read. */
StringList system_list_directory(Arena *arena, const char *path);

#endif
