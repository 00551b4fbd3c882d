#include "support/system.h"

#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map_descriptor(int descriptor, MappedFile *file) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return false;
  if (!S_ISREG(status.st_mode)) {
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    return false;
  }
  *file = (MappedFile){(const uint8_t *)"", (size_t)status.st_size};
  if (file->size) file->bytes = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  return file->bytes != MAP_FAILED;
}

bool system_map_file(const char *path, MappedFile *file) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return false;
  bool mapped = map_descriptor(descriptor, file);
  close(descriptor);
  return mapped;
}

void system_unmap_file(MappedFile file) {
  if (file.size) munmap((void *)file.bytes, file.size);
}

bool system_file_exists(const char *path) {
  return access(path, F_OK) == 0;
}

bool system_has_contents(const char *path, const char *bytes, size_t size) {
  MappedFile old;
  if (!system_map_file(path, &old)) return false;
  bool same = old.size == size && memcmp(old.bytes, bytes, size) == 0;
  system_unmap_file(old);
  return same;
}

static bool set_modified(const char *path, int64_t modified) {
  struct timespec time = {modified / NANOSECONDS_PER_SECOND, modified % NANOSECONDS_PER_SECOND};
  return utimensat(AT_FDCWD, path, (struct timespec[]){time, time}, 0) == 0;
}

bool system_replace_file(Arena *arena, const char *path, const char *bytes, size_t size, const int64_t *modified) {
  const char *partial = text_format(arena, "%s.%ld" PARTIAL_ENDING, path, (long)getpid());
  FILE *file = fopen(partial, "wb");
  if (!file) return false;
  bool written = fwrite(bytes, 1, size, file) == size;
  written = fclose(file) == 0 && written;
  if (written && (!modified || set_modified(partial, *modified)) && rename(partial, path) == 0) return true;
  int cause = errno;
  unlink(partial);
  errno = cause;
  return false;
}

bool system_update_file(Arena *arena, const char *path, const char *bytes, size_t size) {
  return system_has_contents(path, bytes, size) || system_replace_file(arena, path, bytes, size, NULL);
}

void system_remove_file(const char *path) {
  unlink(path);
}

void system_remove_empty_directory(const char *path) {
  rmdir(path);
}

bool system_make_directories(Arena *arena, const char *path) {
  if (mkdir(path, 0777) == 0 || errno == EEXIST) return true;
  const char *parent = system_directory_of(arena, path);
  if (errno != ENOENT || text_equal(parent, path) || !system_make_directories(arena, parent)) return false;
  return mkdir(path, 0777) == 0 || errno == EEXIST;
}

const char *system_directory_of(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash) return ".";
  return slash == path ? "/" : text_copy(arena, path, (size_t)(slash - path));
}

const char *system_file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *system_absolute_path(Arena *arena, const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? text_format(arena, "%s", resolved) : NULL;
}

const char *system_program_directory(Arena *arena) {
  char path[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", path, sizeof path);
  return length < 0 ? NULL : system_directory_of(arena, text_copy(arena, path, (size_t)length));
}

const char *system_dotnet_root(Arena *arena) {
  const char *root = getenv("DOTNET_ROOT"), *search = getenv("PATH");
  if (root && *root) return root;
  StringList directories = text_split(arena, search ? search : "", ":");
  FOR_EACH (directory, directories) {
    char path[PATH_MAX];
    if (realpath(text_format(arena, "%s/dotnet", directory), path))
      return system_directory_of(arena, text_format(arena, "%s", path));
  }
  return NULL;
}

StringList system_list_directory(Arena *arena, const char *path) {
  StringList names = {0};
  DIR *directory = opendir(path);
  if (!directory) return names;
  for (const struct dirent *entry = NULL; (entry = readdir(directory));)
    LIST_PUSH(arena, names, text_format(arena, "%s", entry->d_name));
  closedir(directory);
  return names;
}

bool system_call_with_stack(size_t bytes, void *(*work)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  int status = pthread_create(&thread, &attributes, work, argument);
  pthread_attr_destroy(&attributes);
  errno = status;
  return status == 0 && pthread_join(thread, NULL) == 0;
}
