#include "system/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static inline int64_t nanoseconds_of(struct timespec time) {
  return (int64_t)time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}

FileStatus system_status(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) return (FileStatus){0};
  return (FileStatus){.exists = true,
                      .is_directory = S_ISDIR(status.st_mode),
                      .is_file = S_ISREG(status.st_mode),
                      .size = status.st_size,
                      .modified = nanoseconds_of(status.st_mtim),
                      .changed = nanoseconds_of(status.st_ctim)};
}

bool system_file_exists(const char *path) {
  return access(path, F_OK) == 0;
}

int64_t system_free_disk_bytes(const char *directory) {
  struct statvfs status;
  return statvfs(directory, &status) == 0 && status.f_blocks > 0 ? (int64_t)(status.f_bavail * status.f_frsize) : -1;
}

bool system_visit_directory(const char *path, void (*visit)(void *context, const char *name), void *context) {
  DIR *directory = opendir(path);
  if (!directory) return false;
  for (const struct dirent *entry = NULL; (entry = readdir(directory));)
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) visit(context, entry->d_name);
  closedir(directory);
  return true;
}

static inline bool map_descriptor(int descriptor, MappedFile *file) {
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

FILE *system_open_to_read(const char *path) {
  return fopen(path, "re");
}

FILE *system_open_to_write(const char *path) {
  return fopen(path, "we");
}

FILE *system_open_temporary(void) {
  FILE *stream = tmpfile();
  if (stream) fcntl(fileno(stream), F_SETFD, FD_CLOEXEC);
  return stream;
}

int64_t system_read_line(FILE *stream, char **line, size_t *capacity) {
  return getline(line, capacity, stream);
}

bool system_is_terminal(FILE *stream) {
  return isatty(fileno(stream));
}

/* fflush takes a lock even if there is nothing to write. */
void system_flush_output(void) {
  if (__fpending(stdout) > 0) (void)fflush(stdout);
}

bool system_set_modified(const char *path, const int64_t *modified) {
  if (!modified) return utimensat(AT_FDCWD, path, NULL, 0) == 0;
  struct timespec time = {*modified / NANOSECONDS_PER_SECOND, *modified % NANOSECONDS_PER_SECOND};
  return utimensat(AT_FDCWD, path, (struct timespec[]){time, time}, 0) == 0;
}

bool system_rename_file(const char *from, const char *to) {
  return rename(from, to) == 0;
}

bool system_remove_file(const char *path) {
  return unlink(path) == 0;
}

bool system_remove_empty_directory(const char *path) {
  return rmdir(path) == 0;
}

bool system_make_directory(const char *path) {
  return mkdir(path, 0777) == 0;
}

bool system_make_link(const char *path, const char *target) {
  return symlink(target, path) == 0;
}

bool system_enter_directory(const char *path) {
  return chdir(path) == 0;
}

DirectoryLock system_lock_directory(const char *path, void (*on_wait)(const char *path)) {
  int descriptor = open(path, O_RDONLY | O_DIRECTORY);
  if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return descriptor;
  on_wait(path);
  flock(descriptor, LOCK_EX);
  return descriptor;
}

void system_unlock_directory(DirectoryLock held) {
  if (held < 0) return;
  /* Closing alone would leave it to a server that a compiler started. */
  flock((int)held, LOCK_UN);
  close((int)held);
}
