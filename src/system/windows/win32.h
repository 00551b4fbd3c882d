/* win32.h: between the layer's conventions and those of Windows: UTF-8 and UTF-16, slashes, errno and GetLastError. */
#ifndef SYSTEM_WINDOWS_WIN32_H
#define SYSTEM_WINDOWS_WIN32_H

#include "system/platform.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>

typedef wchar_t WidePath[SYSTEM_PATH_BYTES];

static inline int errno_of(DWORD error) {
  switch (error) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_DRIVE:
  case ERROR_INVALID_NAME:
  case ERROR_BAD_NETPATH: return ENOENT;
  case ERROR_ALREADY_EXISTS:
  case ERROR_FILE_EXISTS: return EEXIST;
  case ERROR_ACCESS_DENIED:
  case ERROR_WRITE_PROTECT: return EACCES;
  case ERROR_SHARING_VIOLATION:
  case ERROR_USER_MAPPED_FILE: return EBUSY;
  case ERROR_DISK_FULL:
  case ERROR_HANDLE_DISK_FULL: return ENOSPC;
  case ERROR_NOT_ENOUGH_MEMORY:
  case ERROR_OUTOFMEMORY: return ENOMEM;
  case ERROR_FILENAME_EXCED_RANGE:
  case ERROR_INSUFFICIENT_BUFFER: return ENAMETOOLONG;
  case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
  case ERROR_DIRECTORY: return ENOTDIR;
  case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
  case ERROR_BAD_EXE_FORMAT: return ENOEXEC;
  default: return EIO;
  }
}

/* Passes on the result of a call, and after a failure leaves its cause in errno. */
static inline bool checked(bool succeeded) {
  if (!succeeded) errno = errno_of(GetLastError());
  return succeeded;
}

/* For the functions that give a length: 0 after a failure, and the size that they need if a WidePath is too small. */
static inline bool length_fits(DWORD length) {
  if (length >= SYSTEM_PATH_BYTES) errno = ENAMETOOLONG;
  return checked(length > 0) && length < SYSTEM_PATH_BYTES;
}

/* These two give text from malloc, or null. */
static inline wchar_t *widen(const char *text) {
  int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
  wchar_t *wide = malloc((size_t)count * sizeof *wide);
  if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
  return wide;
}

static inline char *narrow(const wchar_t *wide) {
  int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
  char *text = malloc((size_t)size);
  if (text) WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
  return text;
}

static inline void replace_character(char *text, char old, char replacement) {
  while ((text = strchr(text, old))) *text++ = replacement;
}

/* Absolute, and with the prefix that lifts the limit of MAX_PATH where it is needed. */
static inline bool wide_path(const char *path, WidePath wide) {
  enum { LONGEST_PLAIN = MAX_PATH - sizeof "filename.ext" };
  WidePath given, full;
  if (!checked(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, SYSTEM_PATH_BYTES)) ||
      !length_fits(GetFullPathNameW(given, SYSTEM_PATH_BYTES, full, NULL)))
    return false;
  bool is_plain = wcslen(full) <= LONGEST_PLAIN || full[2] == L'?', is_share = full[0] == L'\\';
  const wchar_t *prefix = is_plain ? L"" : is_share ? L"\\\\?\\UNC" : L"\\\\?\\";
  if (!length_fits((DWORD)(wcslen(prefix) + wcslen(full)))) return false;
  wcscat(wcscpy(wide, prefix), full + (!is_plain && is_share));
  return true;
}

/* The reverse. */
static inline bool narrow_path(const wchar_t *wide, char path[SYSTEM_PATH_BYTES]) {
  bool is_share = wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0;
  wide += is_share ? 6 : wcsncmp(wide, L"\\\\?\\", 4) == 0 ? 4 : 0;
  if (!checked(WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, SYSTEM_PATH_BYTES, NULL, NULL))) return false;
  if (is_share) path[0] = '/';
  replace_character(path, '\\', '/');
  return true;
}

/* A file or a folder, which others may go on to write, rename or remove. Null on failure. */
static inline HANDLE open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags) {
  WidePath wide;
  if (!wide_path(path, wide)) return NULL;
  HANDLE handle = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, disposition,
                              flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
  return checked(handle != INVALID_HANDLE_VALUE) ? handle : NULL;
}

static inline bool has_ended(DWORD process) {
  HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, process);
  if (!handle) return GetLastError() == ERROR_INVALID_PARAMETER;
  bool is_over = WaitForSingleObject(handle, 0) == WAIT_OBJECT_0;
  CloseHandle(handle);
  return is_over;
}

/* Keeps the library that holds this code loaded, for a thread or a callback that may outlast its users. */
static inline void pin_own_library(void) {
  static const wchar_t within = 0;
  HMODULE library = NULL;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &within, &library);
}

#endif
