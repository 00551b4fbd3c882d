#include "system/processes.h"

#include "system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows writes to it */
char **system_begin_program(int *count, char **arguments) {
  (void)count;
  return arguments;
}

int system_spawn(const char *const *words, FILE *output, FILE *errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output) posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  if (errors) posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
  pid_t process = 0;
  int error = posix_spawnp(&process, words[0], &actions, NULL, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  return error == 0 ? process : 0;
}

static void keep_from_children(void *unused, const char *descriptor_name) {
  (void)unused;
  int descriptor = (int)strtol(descriptor_name, NULL, 10);
  if (descriptor > STDERR_FILENO) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

/* The process in between, which holds the locks while the client runs. It writes the errno of the start to `answer`,
 * and ends as the client does. */
static _Noreturn void hold_locks_for(const char *const *words, const char *const *variables, int answer) {
  for (; *variables; variables++) putenv((char *)*variables);
  system_visit_directory("/proc/self/fd", keep_from_children, NULL);
  int client = system_spawn(words, NULL, NULL);
  int error = errno, status = 0;
  if (write(answer, &error, sizeof error) < 0 || !client || waitpid(client, &status, 0) < 0) _exit(EXIT_FAILURE);
  if (WIFSIGNALED(status)) raise(WTERMSIG(status));
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

int system_spawn_client(const char *const *words, const char *const *variables) {
  enum { READ_END, WRITE_END };
  int answer[2];
  if (pipe2(answer, O_CLOEXEC) != 0) return 0;
  pid_t holder = fork();
  if (holder == 0) hold_locks_for(words, variables, answer[WRITE_END]);
  int error = holder < 0 ? errno : 0;
  close(answer[WRITE_END]);
  if (holder > 0 && read(answer[READ_END], &error, sizeof error) > 0 && error != 0) waitpid(holder, NULL, 0);
  close(answer[READ_END]);
  errno = error;
  return error == 0 ? holder : 0;
}

bool system_await_process(int process, ProcessEnd *end) {
  int status = 0;
  if (waitpid(process, &status, 0) < 0) return false;
  *end = WIFSIGNALED(status) ? (ProcessEnd){EXIT_FAILURE, strsignal(WTERMSIG(status))}
                             : (ProcessEnd){WEXITSTATUS(status), NULL};
  return true;
}

int system_own_process(void) {
  return getpid();
}

bool system_process_has_ended(int process) {
  return process > 0 && kill(process, 0) != 0 && errno == ESRCH;
}

void system_server_identity(const char *program, char identity[SYSTEM_IDENTITY_BYTES]) {
  const char *const paths[] = {"/proc/self/ns/mnt", "/", program};
  struct stat status;
  identity += sprintf(identity, "%x", geteuid());
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
    if (stat(paths[i], &status) != 0) status = (struct stat){0};
    identity += sprintf(identity, "-%llx.%llx", (unsigned long long)status.st_dev, (unsigned long long)status.st_ino);
  }
  /* The time too, since a server may outlive its program, whose number then goes to another file. */
  sprintf(identity, ".%llx", (unsigned long long)status.st_ctim.tv_sec);
}
