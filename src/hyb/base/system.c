#include "base/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

static bool report_failure(const char *action, const char *path) {
  return report_error("cannot %s '%s': %s", action, path, strerror(errno));
}

const char *system_variable(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

void system_default_variable(const char *name, const char *value) {
  setenv(name, value, 0);
}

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

static int64_t nanoseconds(struct timespec time) {
  return (int64_t)time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}

FileStatus system_status(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) return (FileStatus){0};
  return (FileStatus){.exists = true,
                      .is_directory = S_ISDIR(status.st_mode),
                      .is_file = S_ISREG(status.st_mode),
                      .size = status.st_size,
                      .modified = nanoseconds(status.st_mtim),
                      .changed = nanoseconds(status.st_ctim)};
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
  bool found = memmem(file.bytes, file.size, bytes, size) != NULL;
  system_unmap_file(file);
  return found;
}

/* The descriptor stays open, since the loader knows a library by its path. */
const void *system_find_symbol(FileContent library, const char *name, const char *symbol) {
  int file = memfd_create("library", MFD_CLOEXEC);
  if (file < 0 || write(file, library.bytes, library.size) != (ssize_t)library.size) {
    report_failure("load", name);
    return NULL;
  }
  const char *path = string_format("/proc/self/fd/%d", file);
  void *handle = dlopen(path, RTLD_LAZY);
  const void *address = handle ? dlsym(handle, symbol) : NULL;
  if (!address) report_error("cannot load '%s': %s", name, text_replace(dlerror(), string_format("%s: ", path), ""));
  return address;
}

static int compare_paths(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

StringList system_list(const char *directory, const char *ending) {
  StringList paths = {0}, names = system_list_directory(memory_arena(), directory);
  FOR_EACH (name, names)
    if (!text_equal(name, ".") && !text_equal(name, "..") && text_ends_with(name, ending))
      LIST_ADD(&paths, string_format("%s/%s", directory, name));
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
  return utimensat(AT_FDCWD, path, NULL, 0) == 0 || report_failure("set the time of", path);
}

bool system_remove(const char *path) {
  return unlink(path) == 0 || errno == ENOENT || report_failure("remove", path);
}

bool system_remove_partial_files(const char *directory) {
  StringList paths = system_list(directory, PARTIAL_ENDING);
  for (int i = 0; i < paths.count; i++) {
    const char *path = paths.items[i];
    const char *dot = memrchr(path, '.', strlen(path) - strlen(PARTIAL_ENDING));
    long writer = dot ? strtol(dot + 1, NULL, 10) : 0;
    if (writer > 0 && kill((pid_t)writer, 0) != 0 && errno == ESRCH && !system_remove(path)) return false;
  }
  return true;
}

bool system_link(const char *path, const char *target) {
  return system_remove(path) && (symlink(target, path) == 0 || report_failure("create", path));
}

bool system_create_directories(const char *path) {
  return system_make_directories(memory_arena(), path) || report_failure("create", path);
}

bool system_make_new_directory(const char *path) {
  return mkdir(path, 0777) == 0 || report_failure("create", path);
}

bool system_change_directory(const char *path) {
  return chdir(path) == 0 || report_failure("enter", path);
}

bool system_is_nearly_full(const char *directory) {
  struct statvfs status;
  return statvfs(directory, &status) == 0 && status.f_blocks > 0 && status.f_bavail * status.f_frsize < (1 << 20);
}

int system_lock(const char *directory) {
  int lock = open(directory, O_RDONLY | O_DIRECTORY);
  if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return lock;
  fprintf(stderr, "hyb: waiting for another build, or the compilers of a killed one, in '%s'\n", directory);
  flock(lock, LOCK_EX);
  return lock;
}

void system_unlock(int lock) {
  if (lock < 0) return;
  /* Closing alone would leave it to a server that a compiler started. */
  flock(lock, LOCK_UN);
  close(lock);
}

static int start(StringList command, const posix_spawn_file_actions_t *actions) {
  fflush(stdout);
  pid_t process = 0;
  char **words = NEW_ARRAY(memory_arena(), char *, command.count + 1);
  FOR_EACH (word, command) words[word_index] = (char *)word;
  errno = posix_spawnp(&process, command.items[0], actions, NULL, words, environ);
  if (errno == 0) return process;
  report_failure("run", command.items[0]);
  return 0;
}

bool system_is_terminal(FILE *stream) {
  return isatty(fileno(stream));
}

const char *system_find_program(const char *name) {
  if (strchr(name, '/')) return access(name, X_OK) == 0 && !system_status(name).is_directory ? name : NULL;
  StringList folders = string_split(system_variable("PATH"), ":");
  const char *path = NULL;
  for (int i = 0; i < folders.count && !path; i++)
    path = system_find_program(string_format("%s/%s", folders.items[i], name));
  return path;
}

int system_start(StringList command, const char *log) {
  if (!log) return start(command, NULL);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  int process = start(command, &actions);
  posix_spawn_file_actions_destroy(&actions);
  return process;
}

int system_start_client(StringList command, StringList variables) {
  fflush(stdout);
  pid_t holder = fork();
  if (holder < 0) report_failure("run", command.items[0]);
  if (holder != 0) return holder < 0 ? 0 : holder;
  FOR_EACH (variable, variables) putenv((char *)variable);
  StringList open_files = system_list("/proc/self/fd", "");
  FOR_EACH (path, open_files) {
    int descriptor = (int)strtol(system_file_name(path), NULL, 10);
    if (descriptor > STDERR_FILENO) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
  int process = start(command, NULL);
  _exit(process && system_wait(process, command.items[0]) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static const char *file_identity(const char *path) {
  struct stat status = {0};
  stat(path, &status);
  return string_format("%llx.%llx", (unsigned long long)status.st_dev, (unsigned long long)status.st_ino);
}

const char *system_server_name(const char *program) {
  return string_format("hyb-%x-%s-%s-%s", geteuid(), file_identity("/proc/self/ns/mnt"), file_identity("/"),
                       file_identity(program));
}

bool system_wait(int process, const char *program) {
  int status = 0;
  if (waitpid(process, &status, 0) < 0) return report_failure("wait for", program);
  if (WIFSIGNALED(status)) return report_error("'%s' was stopped: %s", program, strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status) == 0;
}

const char *system_capture(StringList command) {
  FILE *output = tmpfile();
  if (!output) {
    report_failure("keep the output of", command.items[0]);
    return NULL;
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  int process = start(command, &actions);
  posix_spawn_file_actions_destroy(&actions);
  const char *text = process && system_wait(process, command.items[0])
                         ? system_read(string_format("/proc/self/fd/%d", fileno(output))).bytes
                         : NULL;
  fclose(output);
  return text;
}
