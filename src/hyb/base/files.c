#include "base/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *system_installed_path(const char *relative_path) {
  const char *home = system_program_directory(memory_arena());
  return string_format("%s/%s", system_parent(home ? home : "."), relative_path);
}

const char *system_resolve(const char *path) {
  const char *resolved = system_absolute_path(memory_arena(), path);
  return resolved ? resolved : path;
}

const char *system_parent(const char *path) {
  return system_directory_of(memory_arena(), path);
}

const char *system_describe_files(StringList paths) {
  Text lines = {.arena = memory_arena()};
  FOR_EACH (path, paths) {
    FileStatus status = system_status(path);
    text_print(&lines, "%" PRId64 " %" PRId64 " %s\n", status.modified, status.size, path);
  }
  return text_string(&lines);
}

bool system_any_changed(StringList paths, int64_t since) {
  for (int i = 0; i < paths.count; i++) {
    FileStatus status = system_status(paths.items[i]);
    if (!status.exists || status.changed > since) return true;
  }
  return false;
}

FileContent system_read(const char *path) {
  MappedFile file;
  if (!system_map_file(path, &file)) return (FileContent){0};
  FileContent content = {text_copy(memory_arena(), (const char *)file.bytes, file.size), file.size};
  system_unmap_file(file);
  return content;
}

bool system_files_equal(const char *first, const char *second) {
  MappedFile file;
  if (!system_map_file(first, &file)) return false;
  bool are_equal = system_has_contents(second, (const char *)file.bytes, file.size);
  system_unmap_file(file);
  return are_equal;
}

bool system_file_holds(const char *path, const void *bytes, size_t size) {
  MappedFile file;
  if (!system_map_file(path, &file)) return false;
  bool found = system_find_bytes(file.bytes, file.size, bytes, size) != NULL;
  system_unmap_file(file);
  return found;
}

static int compare_paths(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

StringList system_list(const char *directory, const char *ending) {
  StringList paths = {0}, names = system_list_directory(memory_arena(), directory);
  FOR_EACH (name, names)
    if (text_ends_with(name, ending)) LIST_ADD(&paths, string_format("%s/%s", directory, name));
  if (paths.count > 0) qsort((void *)paths.items, (size_t)paths.count, sizeof *paths.items, compare_paths);
  return paths;
}

static bool replace_file(const char *path, FileContent content, const int64_t *modified) {
  return system_replace_file(memory_arena(), path, content.bytes, content.size, modified) ||
         report_failure("write", path);
}

bool system_write_content(const char *path, FileContent content) {
  return replace_file(path, content, NULL);
}

bool system_write(const char *path, const char *text) {
  return system_write_content(path, (FileContent){text, strlen(text)});
}

bool system_write_dated(const char *path, const char *text, int64_t modified) {
  return replace_file(path, (FileContent){text, strlen(text)}, &modified);
}

bool system_update(const char *path, const char *text) {
  return system_update_file(memory_arena(), path, text, strlen(text)) || report_failure("write", path);
}

bool system_copy(const char *from, const char *to, int64_t modified) {
  FileContent content = system_read(from);
  return content.bytes ? replace_file(to, content, &modified) : report_failure("read", from);
}

bool system_touch(const char *path) {
  return system_set_modified(path, NULL) || report_failure("set the time of", path);
}

bool system_remove(const char *path) {
  return system_remove_file(path) || errno == ENOENT || report_failure("remove", path);
}

bool system_remove_partial_files(const char *directory) {
  StringList paths = system_list(directory, PARTIAL_ENDING), removed = system_list(directory, SYSTEM_REMOVED_ENDING);
  /* One that is still loaded stays until a later build. */
  FOR_EACH (path, removed) system_remove_file(path);
  for (int i = 0; i < paths.count; i++) {
    const char *path = paths.items[i];
    const char *dot = strrchr(text_copy(memory_arena(), path, strlen(path) - strlen(PARTIAL_ENDING)), '.');
    if (dot && system_process_has_ended((int)strtol(dot + 1, NULL, 10)) && !system_remove(path)) return false;
  }
  return true;
}

bool system_link(const char *path, const char *target) {
  return system_remove(path) && (system_make_link(path, target) || report_failure("create", path));
}

const char *system_folder_alias(const char *name, const char *folder) {
  return SYSTEM_IS_WINDOWS ? folder : name;
}

bool system_make_folder_alias(const char *name, const char *folder) {
  return SYSTEM_IS_WINDOWS || system_link(name, folder);
}

const char *system_with_slashes(const char *path) {
  size_t size = strlen(path) + 1;
  return system_use_slashes(memcpy(memory_allocate(size), path, size));
}

bool system_create_directories(const char *path) {
  return system_make_directories(memory_arena(), path) || report_failure("create", path);
}

bool system_make_new_directory(const char *path) {
  return system_make_directory(path) || report_failure("create", path);
}

bool system_change_directory(const char *path) {
  return system_enter_directory(path) || report_failure("enter", path);
}

bool system_is_nearly_full(const char *directory) {
  int64_t free_bytes = system_free_disk_bytes(directory);
  return free_bytes >= 0 && free_bytes < MIB;
}

static void announce_wait(const char *directory) {
  fprintf(stderr, "hyb: waiting for another build, or the compilers of a killed one, in '%s'\n", directory);
}

DirectoryLock system_hold_directory(const char *path) {
  return system_lock_directory(path, announce_wait);
}
