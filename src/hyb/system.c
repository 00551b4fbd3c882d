#include "system.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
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

#define PARTIAL_ENDING ".hyb-partial"

enum { NANOSECONDS_PER_SECOND = 1000000000 };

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
  return text_format("%s/%s", system_parent(system_parent(system_resolve("/proc/self/exe"))), relative_path);
}

const char *system_resolve(const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? text_format("%s", resolved) : path;
}

const char *system_parent(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? text_format("%.*s", (int)(slash - path), path) : ".";
}

const char *system_file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static int64_t nanoseconds(struct timespec time) {
  return (int64_t)time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}

FileStatus system_status(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) return (FileStatus){0};
  return (FileStatus){.exists = true,
                      .is_directory = S_ISDIR(status.st_mode),
                      .size = status.st_size,
                      .modified = nanoseconds(status.st_mtim),
                      .changed = nanoseconds(status.st_ctim)};
}

bool system_any_changed(List paths, int64_t since) {
  for (int i = 0; i < paths.count; i++) {
    FileStatus status = system_status(paths.items[i]);
    if (!status.exists || status.changed > since) return true;
  }
  return false;
}

static FileContent read_stream(FILE *stream) {
  long end = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
  if (end < 0) return (FileContent){0};
  size_t size = (size_t)end;
  char *bytes = memory_allocate(size + 1);
  bool complete = fseek(stream, 0, SEEK_SET) == 0 && fread(bytes, 1, size, stream) == size;
  return complete ? (FileContent){bytes, size} : (FileContent){0};
}

FileContent system_read(const char *path) {
  struct stat status;
  FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
  if (!stream) return (FileContent){0};
  FileContent content = read_stream(stream);
  fclose(stream);
  return content;
}

bool system_file_holds(const char *path, const void *bytes, size_t size) {
  size_t file_size = (size_t)system_status(path).size;
  int file = file_size > 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return false;
  void *content = mmap(NULL, file_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (content == MAP_FAILED) return false;
  bool found = memmem(content, file_size, bytes, size) != NULL;
  munmap(content, file_size);
  return found;
}

/* The descriptor stays open, since the loader knows a library by its path. */
const void *system_find_symbol(FileContent library, const char *name, const char *symbol) {
  int file = memfd_create("library", MFD_CLOEXEC);
  if (file < 0 || write(file, library.bytes, library.size) != (ssize_t)library.size) {
    report_failure("load", name);
    return NULL;
  }
  const char *path = text_format("/proc/self/fd/%d", file);
  void *handle = dlopen(path, RTLD_LAZY);
  const void *address = handle ? dlsym(handle, symbol) : NULL;
  if (!address) report_error("cannot load '%s': %s", name, text_replace(dlerror(), text_format("%s: ", path), ""));
  return address;
}

List system_list(const char *directory, const char *ending) {
  List paths = {0};
  struct dirent **entries = NULL;
  int count = scandir(directory, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    if (!text_equals(name, ".") && !text_equals(name, "..") && text_ends_with(name, ending))
      LIST_ADD(&paths, text_format("%s/%s", directory, name));
    free(entries[i]);
  }
  free((void *)entries);
  return paths;
}

static bool set_modified(const char *path, int64_t modified) {
  struct timespec time = {modified / NANOSECONDS_PER_SECOND, modified % NANOSECONDS_PER_SECOND};
  return utimensat(AT_FDCWD, path, (struct timespec[]){time, time}, 0) == 0 || report_failure("set the time of", path);
}

/* `modified` is null for the present time. */
static bool replace_file(const char *path, FileContent content, const int64_t *modified) {
  const char *temporary = text_format("%s.%d" PARTIAL_ENDING, path, (int)getpid());
  FILE *stream = fopen(temporary, "wb");
  if (!stream) return report_failure("write", path);
  bool written = fwrite(content.bytes, 1, content.size, stream) == content.size;
  written = fclose(stream) == 0 && written;
  if (written && (!modified || set_modified(temporary, *modified)) && rename(temporary, path) == 0) return true;
  report_failure("write", path);
  unlink(temporary);
  return false;
}

bool system_write_content(const char *path, FileContent content) {
  return replace_file(path, content, NULL);
}

bool system_write(const char *path, const char *text) {
  return system_write_content(path, (FileContent){text, strlen(text)});
}

bool system_update(const char *path, const char *text) {
  const char *old = system_read(path).bytes;
  return (old && text_equals(old, text)) || system_write(path, text);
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
  List paths = system_list(directory, PARTIAL_ENDING);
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

bool system_make_directories(const char *path) {
  if (!*path || system_status(path).is_directory) return true;
  /* A parallel build may be making the same folder. */
  return system_make_directories(system_parent(path)) &&
         (mkdir(path, 0777) == 0 || errno == EEXIST || report_failure("create", path));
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

static int start(List command, const posix_spawn_file_actions_t *actions) {
  fflush(stdout);
  pid_t process = 0;
  errno = posix_spawnp(&process, command.items[0], actions, NULL, (char *const *)command.items, environ);
  if (errno == 0) return process;
  report_failure("run", command.items[0]);
  return 0;
}

bool system_is_terminal(FILE *stream) {
  return isatty(fileno(stream));
}

const char *system_find_program(const char *name) {
  if (strchr(name, '/')) return access(name, X_OK) == 0 && !system_status(name).is_directory ? name : NULL;
  List folders = text_split(system_variable("PATH"), ":");
  const char *path = NULL;
  for (int i = 0; i < folders.count && !path; i++)
    path = system_find_program(text_format("%s/%s", folders.items[i], name));
  return path;
}

int system_start(List command, const char *log) {
  if (!log) return start(command, NULL);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  int process = start(command, &actions);
  posix_spawn_file_actions_destroy(&actions);
  return process;
}

bool system_wait(int process, const char *program) {
  int status = 0;
  if (waitpid(process, &status, 0) < 0) return report_failure("wait for", program);
  if (WIFSIGNALED(status)) return report_error("'%s' was stopped: %s", program, strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status) == 0;
}

const char *system_capture(List command) {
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
  const char *text = process && system_wait(process, command.items[0]) ? read_stream(output).bytes : NULL;
  fclose(output);
  return text;
}
