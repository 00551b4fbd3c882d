#include "system/files.h"

#include "system/windows/win32.h"

#include <fcntl.h>
#include <io.h>

/* Windows counts ticks from 1601. */
#define TICKS_BEFORE_1970 INT64_C(116444736000000000)
enum { NANOSECONDS_PER_TICK = 100 };

static inline int64_t nanoseconds_of(LARGE_INTEGER ticks) {
  return ticks.QuadPart ? (ticks.QuadPart - TICKS_BEFORE_1970) * NANOSECONDS_PER_TICK : 0;
}

static inline FileStatus status_of_handle(HANDLE handle) {
  FILE_BASIC_INFO basic = {0};
  LARGE_INTEGER size = {0};
  bool is_on_disk = GetFileType(handle) == FILE_TYPE_DISK &&
                    GetFileInformationByHandleEx(handle, FileBasicInfo, &basic, sizeof basic);
  bool is_directory = basic.FileAttributes & FILE_ATTRIBUTE_DIRECTORY;
  GetFileSizeEx(handle, &size);
  return (FileStatus){.exists = true,
                      .is_directory = is_directory,
                      .is_file = is_on_disk && !is_directory,
                      .size = size.QuadPart,
                      .modified = nanoseconds_of(basic.LastWriteTime),
                      /* FAT keeps no time of change. */
                      .changed = nanoseconds_of(basic.ChangeTime.QuadPart ? basic.ChangeTime : basic.LastWriteTime)};
}

FileStatus system_status(const char *path) {
  HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
  if (!handle) return (FileStatus){0};
  FileStatus status = status_of_handle(handle);
  CloseHandle(handle);
  return status;
}

bool system_file_exists(const char *path) {
  WidePath wide;
  return wide_path(path, wide) && checked(GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES);
}

int64_t system_free_disk_bytes(const char *directory) {
  WidePath wide;
  ULARGE_INTEGER bytes;
  return wide_path(directory, wide) && GetDiskFreeSpaceExW(wide, &bytes, NULL, NULL) ? (int64_t)bytes.QuadPart : -1;
}

static inline bool wide_path_within(const char *directory, const char *name, WidePath wide) {
  char path[SYSTEM_PATH_BYTES];
  return length_fits((DWORD)snprintf(path, sizeof path, "%s/%s", directory, name)) && wide_path(path, wide);
}

bool system_visit_directory(const char *path, void (*visit)(void *context, const char *name), void *context) {
  WidePath pattern;
  WIN32_FIND_DATAW entry;
  if (!wide_path_within(path, "*", pattern)) return false;
  HANDLE search = FindFirstFileW(pattern, &entry);
  if (!checked(search != INVALID_HANDLE_VALUE)) return false;
  do {
    char name[SYSTEM_PATH_BYTES];
    if (narrow_path(entry.cFileName, name) && strcmp(name, ".") != 0 && strcmp(name, "..") != 0) visit(context, name);
  } while (FindNextFileW(search, &entry));
  FindClose(search);
  return true;
}

static inline bool map_handle(HANDLE handle, MappedFile *file) {
  FileStatus status = status_of_handle(handle);
  if (!status.is_file) {
    errno = status.is_directory ? EISDIR : EINVAL;
    return false;
  }
  *file = (MappedFile){(const uint8_t *)"", (size_t)status.size};
  if (file->size == 0) return true;
  HANDLE mapping = CreateFileMappingW(handle, NULL, PAGE_READONLY, 0, 0, NULL);
  if (!checked(mapping)) return false;
  file->bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
  bool mapped = checked(file->bytes);
  CloseHandle(mapping);
  return mapped;
}

bool system_map_file(const char *path, MappedFile *file) {
  HANDLE handle = open_handle(path, GENERIC_READ, OPEN_EXISTING, 0);
  if (!handle) return false;
  bool mapped = map_handle(handle, file);
  CloseHandle(handle);
  return mapped;
}

void system_unmap_file(MappedFile file) {
  if (file.size) UnmapViewOfFile(file.bytes);
}

static inline FILE *stream_of(HANDLE handle, const char *mode) {
  return handle ? _fdopen(_open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT), mode) : NULL;
}

FILE *system_open_to_read(const char *path) {
  return stream_of(open_handle(path, GENERIC_READ, OPEN_EXISTING, 0), "rb");
}

FILE *system_open_to_write(const char *path) {
  return stream_of(open_handle(path, GENERIC_WRITE, CREATE_ALWAYS, 0), "wb");
}

FILE *system_open_temporary(void) {
  WidePath folder, wide;
  char path[SYSTEM_PATH_BYTES];
  if (!length_fits(GetTempPathW(SYSTEM_PATH_BYTES, folder)) || !checked(GetTempFileNameW(folder, L"hyb", 0, wide)) ||
      !narrow_path(wide, path))
    return NULL;
  return stream_of(open_handle(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE), "w+b");
}

int64_t system_read_line(FILE *stream, char **line, size_t *capacity) {
  size_t length = 0;
  for (int character = 0; character != '\n' && (character = getc(stream)) != EOF;) {
    if (length + 2 > *capacity) {
      char *grown = realloc(*line, 2 * length + BUFSIZ);
      if (!grown) return -1;
      *line = grown;
      *capacity = 2 * length + BUFSIZ;
    }
    (*line)[length++] = (char)character;
    (*line)[length] = '\0';
  }
  return length ? (int64_t)length : -1;
}

/* Only a console that understands the sequences for colours counts. */
bool system_is_terminal(FILE *stream) {
  HANDLE handle = (HANDLE)_get_osfhandle(_fileno(stream));
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) && SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void system_flush_output(void) {
  (void)fflush(stdout);
}

bool system_set_modified(const char *path, const int64_t *modified) {
  FILETIME time;
  GetSystemTimeAsFileTime(&time);
  if (modified) {
    int64_t ticks = *modified / NANOSECONDS_PER_TICK + TICKS_BEFORE_1970;
    time = (FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)};
  }
  HANDLE handle = open_handle(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0);
  if (!handle) return false;
  bool is_set = checked(SetFileTime(handle, NULL, &time, &time));
  CloseHandle(handle);
  return is_set;
}

/* After a failure to remove or replace a file. One that is loaded or mapped can still be renamed. */
static inline bool set_aside(const char *path, const WidePath wide) {
  int cause = errno;
  bool is_held = (cause == EACCES || cause == EBUSY) && system_status(path).is_file;
  for (int number = 0; is_held && !strstr(path, SYSTEM_REMOVED_ENDING); number++) {
    char name[SYSTEM_PATH_BYTES + sizeof SYSTEM_REMOVED_ENDING + 16];
    WidePath aside;
    (void)snprintf(name, sizeof name, "%s.%d" SYSTEM_REMOVED_ENDING, path, number);
    if (wide_path(name, aside) && checked(MoveFileExW(wide, aside, 0))) return true;
    if (errno != EEXIST) break;
  }
  errno = cause;
  return false;
}

bool system_rename_file(const char *from, const char *to) {
  WidePath source, target;
  if (!wide_path(from, source) || !wide_path(to, target)) return false;
  return checked(MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING)) ||
         (set_aside(to, target) && checked(MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING)));
}

bool system_remove_file(const char *path) {
  WidePath wide;
  return wide_path(path, wide) && (checked(DeleteFileW(wide)) || set_aside(path, wide));
}

bool system_remove_empty_directory(const char *path) {
  WidePath wide;
  return wide_path(path, wide) && checked(RemoveDirectoryW(wide));
}

bool system_make_directory(const char *path) {
  WidePath wide;
  if (wide_path(path, wide) && checked(CreateDirectoryW(wide, NULL))) return true;
  /* A drive's root answers that access is denied. */
  if (errno == EACCES && system_file_exists(path)) errno = EEXIST;
  return false;
}

/* A hard link would keep the target from being replaced while this name is in use. */
bool system_make_link(const char *path, const char *target) {
  WidePath copy, original;
  if (!system_file_exists(target)) return true;
  return wide_path(path, copy) && wide_path(target, original) && checked(CopyFileW(original, copy, TRUE));
}

/* No program starts in a folder whose path is past MAX_PATH, so such a one is entered by its short name. */
bool system_enter_directory(const char *path) {
  WidePath wide;
  char plain[SYSTEM_PATH_BYTES];
  if (!wide_path(path, wide)) return false;
  if (wide[2] == L'?' && !(length_fits(GetShortPathNameW(wide, wide, SYSTEM_PATH_BYTES)) && narrow_path(wide, plain) &&
                           wide_path(plain, wide)))
    return false;
  return checked(SetCurrentDirectoryW(wide));
}

/* The programs that this one starts end with it, so they need not hold the lock. */
DirectoryLock system_lock_directory(const char *path, void (*on_wait)(const char *path)) {
  enum { POLL_MILLISECONDS = 50 };
  WidePath wide;
  if (!wide_path_within(path, "lock", wide)) return (DirectoryLock)INVALID_HANDLE_VALUE;
  for (bool has_waited = false;; has_waited = true) {
    HANDLE handle = CreateFileW(wide, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS, 0, NULL);
    if (handle != INVALID_HANDLE_VALUE || GetLastError() != ERROR_SHARING_VIOLATION) return (DirectoryLock)handle;
    if (!has_waited) on_wait(path);
    Sleep(POLL_MILLISECONDS);
  }
}

void system_unlock_directory(DirectoryLock held) {
  if ((HANDLE)held != INVALID_HANDLE_VALUE) CloseHandle((HANDLE)held);
}
