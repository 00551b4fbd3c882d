/* system.h: every operating-system call of the transcoder. Failures leave the cause in errno. */
#ifndef HYBRIDIZER_SYSTEM_H
#define HYBRIDIZER_SYSTEM_H

#include "support/arena.h"

typedef struct {
  const uint8_t *bytes;
  size_t size;
} MappedFile;

bool system_map_file(const char *path, MappedFile *file);
void system_unmap_file(MappedFile file);
bool system_file_exists(const char *path);
/* Replaces the file in one step, and leaves it alone if it already has these bytes. */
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
