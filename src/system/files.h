/* files.h: files, folders and streams. */
#ifndef SYSTEM_FILES_H
#define SYSTEM_FILES_H

#include "system/platform.h"

#include <stdio.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

typedef struct {
  bool exists;
  bool is_directory;
  bool is_file; /* not a device or a pipe */
  int64_t size;
  int64_t modified; /* in nanoseconds since 1970 */
  int64_t changed;  /* the same, but no program can set it back */
} FileStatus;

SYSTEM_API FileStatus system_status(const char *path);
SYSTEM_API bool system_file_exists(const char *path);
/* On the disk that holds the folder; -1 if that is not known. */
SYSTEM_API int64_t system_free_disk_bytes(const char *directory);
/* Calls `visit` with each name but "." and "..", in any order. */
SYSTEM_API bool system_visit_directory(const char *path, void (*visit)(void *context, const char *name), void *context);

typedef struct {
  const uint8_t *bytes;
  size_t size;
} MappedFile;

/* For reading. Fails at once for a folder, a device or a pipe. */
SYSTEM_API bool system_map_file(const char *path, MappedFile *file);
SYSTEM_API void system_unmap_file(MappedFile file);

/* The streams are binary, and the programs that this one starts do not inherit them. */
SYSTEM_API FILE *system_open_to_read(const char *path);
SYSTEM_API FILE *system_open_to_write(const char *path);
/* An empty file to write and read, which goes when it is closed. */
SYSTEM_API FILE *system_open_temporary(void);
/* Reads up to and including a newline into `*line`, which grows by realloc. Gives the length, or -1 at the end. */
SYSTEM_API int64_t system_read_line(FILE *stream, char **line, size_t *capacity);
SYSTEM_API bool system_is_terminal(FILE *stream);
/* Flushes what this thread has written to stdout, or waited for. Quick if there is nothing. */
SYSTEM_API void system_flush_output(void);

/* `modified` is as in FileStatus, or null for the present. */
SYSTEM_API bool system_set_modified(const char *path, const int64_t *modified);
/* Windows cannot remove a library that is loaded. The two functions below then rename it to PATH.NUMBER and this. */
#define SYSTEM_REMOVED_ENDING ".hyb-removed"
/* Replaces any file at `to` in one step. */
SYSTEM_API bool system_rename_file(const char *from, const char *to);
SYSTEM_API bool system_remove_file(const char *path);
SYSTEM_API bool system_remove_empty_directory(const char *path);
/* Fails with EEXIST if anything has that name, and with ENOENT if the parent is missing. */
SYSTEM_API bool system_make_directory(const char *path);
/* Makes `path` a second name for a file or folder, which need not exist. system_remove_file takes the name away again.
 * On Windows a symbolic link needs a privilege, so there it is a copy, and the target cannot be a folder. */
SYSTEM_API bool system_make_link(const char *path, const char *target);
SYSTEM_API bool system_enter_directory(const char *path);

typedef intptr_t DirectoryLock;

/* Holds the folder against other processes, and calls `on_wait` first if it must wait. After a kill, the programs that
 * this one started hold it until they end, or end with it. On a file system without locks it does nothing. */
SYSTEM_API DirectoryLock system_lock_directory(const char *path, void (*on_wait)(const char *path));
SYSTEM_API void system_unlock_directory(DirectoryLock held);

#endif
