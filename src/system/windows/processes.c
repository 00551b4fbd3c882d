#include "system/processes.h"

#include "system/files.h"
#include "system/paths.h"
#include "system/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

static UINT console_code_page;

static void restore_console(void) {
  (void)fflush(NULL);
  SetConsoleOutputCP(console_code_page);
}

char **system_begin_program(int *count, char **arguments) {
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  console_code_page = GetConsoleOutputCP();
  if (console_code_page && SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
  wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
  arguments = wide ? calloc((size_t)*count + 1, sizeof *arguments) : NULL;
  if (!arguments) abort();
  for (int i = 0; i < *count; i++)
    if (!(arguments[i] = narrow(wide[i]))) abort();
  LocalFree(wide);
  return arguments;
}

/* As CommandLineToArgvW reads it: backslashes are doubled where a quote follows them. */
static char *append_word(char *end, const char *word) {
  bool is_quoted = !*word || strpbrk(word, " \t\n\"*?");
  size_t backslashes = 0;
  if (is_quoted) *end++ = '"';
  for (; *word; word++) {
    if (*word == '"') end = (char *)memset(end, '\\', backslashes + 1) + backslashes + 1;
    backslashes = *word == '\\' ? backslashes + 1 : 0;
    *end++ = *word;
  }
  if (!is_quoted) return end;
  end = (char *)memset(end, '\\', backslashes) + backslashes;
  *end++ = '"';
  return end;
}

static wchar_t *command_line(const char *program, const char *const *arguments) {
  size_t size = 2 * strlen(program) + sizeof "\"\"";
  for (const char *const *word = arguments; *word; word++) size += 2 * strlen(*word) + sizeof "\"\"";
  char *line = calloc(size, 1);
  if (!line) return NULL;
  char *end = append_word(line, program);
  replace_character(line, '/', '\\');
  for (; *arguments; arguments++) {
    *end++ = ' ';
    end = append_word(end, *arguments);
  }
  wchar_t *wide = widen(line);
  free(line);
  return wide;
}

/* Its processes end when this one does, so no compiler of a killed build goes on writing. */
static HANDLE create_job(DWORD limits) {
  HANDLE job = CreateJobObjectW(NULL, NULL);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION information = {.BasicLimitInformation.LimitFlags =
                                                          limits | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &information, sizeof information);
  return job;
}

static HANDLE inheritable_handle(FILE *stream) {
  HANDLE self = GetCurrentProcess(), copy = NULL;
  DuplicateHandle(self, (HANDLE)_get_osfhandle(_fileno(stream)), self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  return copy;
}

typedef struct Child {
  struct Child *next;
  PROCESS_INFORMATION process;
} Child;

static Child *children;

static int spawn_in(HANDLE job, const char *const *words, FILE *output, FILE *errors) {
  char program[SYSTEM_PATH_BYTES];
  WidePath application;
  if (!system_search_program(words[0], program) || !wide_path(program, application)) return 0;
  wchar_t *line = command_line(program, words + 1);
  Child *child = malloc(sizeof *child);
  STARTUPINFOW start = {.cb = sizeof start,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = inheritable_handle(stdin),
                        .hStdOutput = inheritable_handle(output ? output : stdout),
                        .hStdError = inheritable_handle(errors ? errors : stderr)};
  bool has_started = line && child &&
                     checked(CreateProcessW(application, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &start,
                                            &child->process));
  CloseHandle(start.hStdInput);
  CloseHandle(start.hStdOutput);
  CloseHandle(start.hStdError);
  free(line);
  if (!has_started) {
    free(child);
    return 0;
  }
  AssignProcessToJobObject(job, child->process.hProcess);
  ResumeThread(child->process.hThread);
  CloseHandle(child->process.hThread);
  child->next = children;
  children = child;
  return (int)child->process.dwProcessId;
}

int system_spawn(const char *const *words, FILE *output, FILE *errors) {
  static HANDLE job;
  if (!job) job = create_job(JOB_OBJECT_LIMIT_BREAKAWAY_OK);
  return spawn_in(job, words, output, errors);
}

static void set_variable(const char *assignment) {
  wchar_t *name = widen(assignment), *value = name ? wcschr(name, L'=') : NULL;
  if (value) {
    *value++ = L'\0';
    SetEnvironmentVariableW(name, value);
  }
  free(name);
}

int system_spawn_client(const char *const *words, const char *const *variables) {
  static HANDLE job;
  /* The server leaves the job. */
  if (!job) job = create_job(JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK);
  wchar_t *own = GetEnvironmentStringsW();
  for (; *variables; variables++) set_variable(*variables);
  int process = spawn_in(job, words, NULL, NULL);
  SetEnvironmentStringsW(own);
  FreeEnvironmentStringsW(own);
  return process;
}

bool system_await_process(int process, ProcessEnd *end) {
  Child **link = &children;
  while (*link && (*link)->process.dwProcessId != (DWORD)process) link = &(*link)->next;
  Child *child = *link;
  errno = ECHILD;
  if (!child) return false;
  DWORD status = 0;
  bool is_known = checked(WaitForSingleObject(child->process.hProcess, INFINITE) == WAIT_OBJECT_0 &&
                          GetExitCodeProcess(child->process.hProcess, &status));
  CloseHandle(child->process.hProcess);
  *link = child->next;
  free(child);
  /* The system's own errors, such as a crash, are the statuses 0xC...; the program has then printed nothing. */
  const char *cause = status == STATUS_DLL_NOT_FOUND ? "a DLL that it needs was not found"
                      : status >> 28 == 0xC          ? "it crashed or was interrupted"
                                                     : NULL;
  *end = (ProcessEnd){(int)status, cause};
  return is_known;
}

int system_own_process(void) {
  return (int)GetCurrentProcessId();
}

bool system_process_has_ended(int process) {
  return process > 0 && has_ended((DWORD)process);
}

/* Drive letters belong to a logon session, and so does an elevated prompt. */
void system_server_identity(const char *program, char identity[SYSTEM_IDENTITY_BYTES]) {
  TOKEN_STATISTICS token = {0};
  BY_HANDLE_FILE_INFORMATION file = {0};
  DWORD size = 0;
  HANDLE handle = NULL;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &handle)) {
    GetTokenInformation(handle, TokenStatistics, &token, sizeof token, &size);
    CloseHandle(handle);
  }
  if ((handle = open_handle(program, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0))) {
    GetFileInformationByHandle(handle, &file);
    CloseHandle(handle);
  }
  (void)snprintf(identity, SYSTEM_IDENTITY_BYTES, "%lx.%lx-%lx.%lx.%lx.%llx", token.AuthenticationId.HighPart,
                 token.AuthenticationId.LowPart, file.dwVolumeSerialNumber, file.nFileIndexHigh, file.nFileIndexLow,
                 (unsigned long long)system_status(program).changed);
}
