/* files.h: files as hyb uses them, with results in its arena.
 * A function that changes something reports its own failure. */
#ifndef HYB_FILES_H
#define HYB_FILES_H

#include "base/text.h"
#include "support/files.h"
#include "system/system.h"

typedef struct {
  const char *bytes; /* with a NUL after them; null if the file cannot be read */
  size_t size;
} FileContent;

/* A path in the installation that this program belongs to. */
const char *system_installed_path(const char *relative_path);
/* Absolute and free of links; the path itself if there is no such file. */
const char *system_resolve(const char *path);
const char *system_parent(const char *path);
const char *system_with_slashes(const char *path);

/* A line for each: its time, its size and its path, apart by a blank. */
const char *system_describe_files(StringList paths);
bool system_any_changed(StringList paths, int64_t since);
FileContent system_read(const char *path);
bool system_files_equal(const char *first, const char *second);
bool system_file_holds(const char *path, const void *bytes, size_t size);
/* The sorted paths of the entries whose names end with `ending`. */
StringList system_list(const char *directory, const char *ending);

/* A file is replaced in one step: no reader, and no interrupted build, ever meets half of it. */
bool system_write(const char *path, const char *text);
bool system_write_content(const char *path, FileContent content);
bool system_write_dated(const char *path, const char *text, int64_t modified);
/* Leaves a file that has this text alone, since its time is what tells a step that it changed. */
bool system_update(const char *path, const char *text);
bool system_copy(const char *from, const char *to, int64_t modified);
bool system_touch(const char *path);
/* Succeeds if there is no such file. */
bool system_remove(const char *path);
/* Removes the unfinished files that killed programs of ours left there, and those that were in use when removed. */
bool system_remove_partial_files(const char *directory);
bool system_link(const char *path, const char *target);
/* Lets a command call `folder` by the plain `name`, where the system has links to folders. */
bool system_make_folder_alias(const char *name, const char *folder);
/* What the command then calls it. */
const char *system_folder_alias(const char *name, const char *folder);
bool system_create_directories(const char *path);
/* Fails if anything has that name. */
bool system_make_new_directory(const char *path);
bool system_change_directory(const char *path);

bool system_is_nearly_full(const char *directory);

/* As system_lock_directory, and says so if it must wait. */
DirectoryLock system_hold_directory(const char *path);

#endif
