/* system.h: what hyb asks of the operating system, on top of support/system.h.
 * A function that changes something reports its own failure. */
#ifndef HYB_SYSTEM_H
#define HYB_SYSTEM_H

#include "base/text.h"
#include "support/system.h"

typedef struct {
  bool exists;
  bool is_directory;
  bool is_file; /* not a device or a pipe */
  int64_t size;
  int64_t modified; /* in nanoseconds */
  int64_t changed;  /* the same, but no program can set it back */
} FileStatus;

typedef struct {
  const char *bytes; /* with a NUL after them; null if the file cannot be read */
  size_t size;
} FileContent;

/* Of the environment; empty if it is not set. */
const char *system_variable(const char *name);
/* For the programs that this one starts, unless the user has set it. */
void system_default_variable(const char *name, const char *value);

/* A path in the installation that this program belongs to. */
const char *system_installed_path(const char *relative_path);
/* Absolute and free of links; the path itself if there is no such file. */
const char *system_resolve(const char *path);
const char *system_parent(const char *path);

FileStatus system_status(const char *path);
/* A line for each: its time, its size and its path, apart by a blank. */
const char *system_describe_files(StringList paths);
bool system_any_changed(StringList paths, int64_t since);
FileContent system_read(const char *path);
bool system_files_equal(const char *first, const char *second);
bool system_file_holds(const char *path, const void *bytes, size_t size);
/* Loads a shared library from memory. `name` is for the error. */
const void *system_find_symbol(FileContent library, const char *name, const char *symbol);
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
/* Removes the unfinished files that killed programs of ours left there. */
bool system_remove_partial_files(const char *directory);
bool system_link(const char *path, const char *target);
bool system_create_directories(const char *path);
/* Fails if anything has that name. */
bool system_make_new_directory(const char *path);
bool system_change_directory(const char *path);

bool system_is_nearly_full(const char *directory);

/* Waits for the folder, and holds it until system_unlock. After a kill, the programs that this one started hold it
 * until they end. On a file system without locks it does nothing. */
int system_lock(const char *directory);
void system_unlock(int lock);

bool system_is_terminal(FILE *stream);

/* Looks on PATH for a name without a slash. Null if there is no such program. */
const char *system_find_program(const char *name);
/* Returns the process, or 0. All that it prints goes to the file `log`, unless that is null. */
int system_start(StringList command, const char *log);
/* The same for a program that may leave a server behind, with `variables` (NAME=VALUE) in its environment. It inherits
 * no lock, which the server would keep; a process in between holds them for as long as the program runs. */
int system_start_client(StringList command, StringList variables);
/* A name for a server of `program`, shared by those of this user's processes that see the same files at each path. */
const char *system_server_name(const char *program);
bool system_wait(int process, const char *program);
/* Returns what the command printed, or null if it failed. */
const char *system_capture(StringList command);

#endif
