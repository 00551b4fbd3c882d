#include "system/paths.h"

#include "system/environment.h"
#include "system/files.h"
#include "system/windows/win32.h"

static inline bool is_separator(char character) {
  return character == '/' || character == '\\';
}

bool system_is_absolute(const char *path) {
  return is_separator(path[0]) || (path[0] && path[1] == ':' && is_separator(path[2]));
}

const char *system_file_name(const char *path) {
  const char *name = path + strlen(path);
  while (name > path && !is_separator(name[-1])) name--;
  return name;
}

char *system_use_slashes(char *path) {
  replace_character(path, '\\', '/');
  return path;
}

bool system_path_beside(const char *file, const char *name, char path[SYSTEM_PATH_BYTES]) {
  return length_fits(
      (DWORD)snprintf(path, SYSTEM_PATH_BYTES, "%.*s%s", (int)(system_file_name(file) - file), file, name));
}

bool system_real_path(const char *path, char real[SYSTEM_PATH_BYTES]) {
  WidePath wide;
  HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
  if (!handle) return false;
  /* Some RAM disks and shared folders cannot tell. */
  bool is_known = length_fits(GetFinalPathNameByHandleW(handle, wide, SYSTEM_PATH_BYTES, 0)) || wide_path(path, wide);
  CloseHandle(handle);
  return is_known && narrow_path(wide, real);
}

bool system_program_path(char path[SYSTEM_PATH_BYTES]) {
  WidePath wide;
  return length_fits(GetModuleFileNameW(NULL, wide, SYSTEM_PATH_BYTES)) && narrow_path(wide, path) &&
         system_real_path(path, path);
}

/* Only an .exe counts, since a batch file would need a shell. */
static inline bool is_program_in(const char *folder, int length, const char *name, char path[SYSTEM_PATH_BYTES]) {
  const char *dot = strrchr(name, '.');
  const char *ending = dot && _stricmp(dot, SYSTEM_PROGRAM_ENDING) == 0 ? "" : SYSTEM_PROGRAM_ENDING;
  const char *slash = length > 0 && !is_separator(folder[length - 1]) ? "/" : "";
  return length_fits((DWORD)snprintf(path, SYSTEM_PATH_BYTES, "%.*s%s%s%s", length, folder, slash, name, ending)) &&
         system_status(system_use_slashes(path)).is_file;
}

bool system_search_program(const char *name, char path[SYSTEM_PATH_BYTES]) {
  if (system_file_name(name) != name) return is_program_in("", 0, name, path);
  for (const char *folder = system_variable("PATH"); *folder;) {
    /* A folder may stand in quotes. */
    folder += strspn(folder, "\"" SYSTEM_PATH_SEPARATOR);
    int length = (int)strcspn(folder, "\"" SYSTEM_PATH_SEPARATOR);
    if (length > 0 && is_program_in(folder, length, name, path)) return true;
    folder += length;
  }
  errno = ENOENT;
  return false;
}

bool system_search_program_folder(const char *name, char folder[SYSTEM_PATH_BYTES]) {
  char program[SYSTEM_PATH_BYTES];
  if (!system_search_program(name, program) || !system_real_path(program, folder)) return false;
  *strrchr(folder, '/') = '\0';
  return true;
}
