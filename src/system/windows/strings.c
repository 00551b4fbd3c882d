#include "system/strings.h"

#include "system/windows/win32.h"

int system_compare_ignoring_case(const char *first, const char *second) {
  return _stricmp(first, second);
}

char *system_copy_string(const char *string) {
  return _strdup(string);
}

const void *system_find_bytes(const void *bytes, size_t size, const void *part, size_t part_size) {
  if (part_size == 0) return bytes;
  for (const char *at = bytes, *end = at + size; (size_t)(end - at) >= part_size; at++) {
    at = memchr(at, *(const char *)part, (size_t)(end - at) - part_size + 1);
    if (!at || memcmp(at, part, part_size) == 0) return at;
  }
  return NULL;
}

size_t system_utf8_prefix(const char *bytes, size_t size) {
  size_t at = 0;
  while (at < size) {
    unsigned char first = (unsigned char)bytes[at];
    size_t length = first < 0x80 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    if (length > size - at ||
        (length > 1 && !MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes + at, (int)length, NULL, 0)))
      break;
    at += length;
  }
  return at;
}
