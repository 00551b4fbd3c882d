/* system.h: every operating-system call of the transcoder, and those that hyb shares with it.
 * Failures leave the cause in errno. */
#ifndef HYBRIDIZER_SYSTEM_H
#define HYBRIDIZER_SYSTEM_H

#include "support/arena.h"

/* A file is written as PATH.PROCESS and this, and then renamed. */
#define PARTIAL_ENDING ".hyb-partial"

enum { NANOSECONDS_PER_SECOND = 1000000000 };

typedef struct {
  const uint8_t *bytes;
  size_t size;
} MappedFile;

bool system_map_file(const char *path, MappedFile *file);
void system_unmap_file(MappedFile file);
bool system_file_exists(const char *path);
bool system_has_contents(const char *path, const char *bytes, size_t size);
/* Replaces the file in one step, so that no reader and no interrupted build meets half of it. `modified` is its time
 * in nanoseconds, or null for the present. */
bool system_replace_file(Arena *arena, const char *path, const char *bytes, size_t size, const int64_t *modified);
/* The same, but leaves the file alone if it already has these bytes. */
bool system_update_file(Arena *arena, const char *path, const char *bytes, size_t size);
void system_remove_file(const char *path);
void system_remove_empty_directory(const char *path);
bool system_make_directories(Arena *arena, const char *path);
const char *system_directory_of(Arena *arena, const char *path);
const char *system_file_name(const char *path);
/* Null if there is no such file. */
const char *system_absolute_path(Arena *arena, const char *path);
/* The folder of the running program, or null. */
const char *system_program_directory(Arena *arena);
/* From DOTNET_ROOT, or else from the dotnet on PATH; or null. */
const char *system_dotnet_root(Arena *arena);
StringList system_list_directory(Arena *arena, const char *path);
/* Calls `work` on a stack of the given size. */
bool system_call_with_stack(size_t bytes, void *(*work)(void *), void *argument);

#endif
