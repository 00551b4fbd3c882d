#include "support/files.h"

#include "support/text.h"
#include "system/environment.h"
#include "system/processes.h"

#include <errno.h>
#include <string.h>

bool system_has_contents(const char *path, const char *bytes, size_t size) {
  MappedFile old;
  if (!system_map_file(path, &old)) return false;
  bool same = old.size == size && memcmp(old.bytes, bytes, size) == 0;
  system_unmap_file(old);
  return same;
}

bool system_replace_file(Arena *arena, const char *path, const char *bytes, size_t size, const int64_t *modified) {
  const char *partial = text_format(arena, "%s.%d" PARTIAL_ENDING, path, system_own_process());
  FILE *file = system_open_to_write(partial);
  if (!file) return false;
  bool written = fwrite(bytes, 1, size, file) == size;
  written = fclose(file) == 0 && written;
  if (written && (!modified || system_set_modified(partial, modified)) && system_rename_file(partial, path))
    return true;
  int cause = errno;
  system_remove_file(partial);
  errno = cause;
  return false;
}

bool system_update_file(Arena *arena, const char *path, const char *bytes, size_t size) {
  return system_has_contents(path, bytes, size) || system_replace_file(arena, path, bytes, size, NULL);
}

bool system_make_directories(Arena *arena, const char *path) {
  if (system_make_directory(path) || errno == EEXIST) return true;
  const char *parent = system_directory_of(arena, path);
  if (errno != ENOENT || text_equal(parent, path) || !system_make_directories(arena, parent)) return false;
  return system_make_directory(path) || errno == EEXIST;
}

const char *system_directory_of(Arena *arena, const char *path) {
  size_t length = (size_t)(system_file_name(path) - path);
  if (length == 0) return ".";
  const char *directory = text_copy(arena, path, length - 1);
  /* A root keeps its separator. */
  return system_is_absolute(directory) == system_is_absolute(path) ? directory : text_copy(arena, path, length);
}

const char *system_absolute_path(Arena *arena, const char *path) {
  char real[SYSTEM_PATH_BYTES];
  return system_real_path(path, real) ? text_format(arena, "%s", real) : NULL;
}

const char *system_program_directory(Arena *arena) {
  char path[SYSTEM_PATH_BYTES];
  return system_program_path(path) ? system_directory_of(arena, path) : NULL;
}

const char *system_dotnet_root(Arena *arena) {
  const char *root = system_variable("DOTNET_ROOT");
  if (*root) return root;
  char folder[SYSTEM_PATH_BYTES];
  return system_search_program_folder("dotnet", folder) ? text_format(arena, "%s", folder) : NULL;
}

typedef struct {
  Arena *arena;
  StringList names;
} Listing;

static void add_name(void *context, const char *name) {
  Listing *listing = context;
  LIST_PUSH(listing->arena, listing->names, text_format(listing->arena, "%s", name));
}

StringList system_list_directory(Arena *arena, const char *path) {
  Listing listing = {.arena = arena};
  system_visit_directory(path, add_name, &listing);
  return listing.names;
}
