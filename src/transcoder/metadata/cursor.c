#include "metadata/cursor.h"

#include <string.h>

Cursor cursor_over(const InputFile *file) {
  return (Cursor){file, file->bytes, file->bytes + file->size};
}

void cursor_fail(const Cursor *cursor, const char *cause) {
  const InputFile *file = cursor->file;
  diagnostics_fail(file->diagnostics, DIAGNOSTIC_BAD_ASSEMBLY, file->path,
                   "not a valid .NET assembly: %s (at offset %td)", cause, cursor->at - file->bytes);
}

size_t cursor_left(const Cursor *cursor) {
  return (size_t)(cursor->end - cursor->at);
}

Cursor cursor_take(Cursor *cursor, size_t size) {
  if (size > cursor_left(cursor)) cursor_fail(cursor, "the data ends too soon");
  cursor->at += size;
  return (Cursor){cursor->file, cursor->at - size, cursor->at};
}

Cursor cursor_after(Cursor cursor, size_t offset) {
  cursor_take(&cursor, offset);
  return cursor;
}

uint8_t cursor_peek(const Cursor *cursor) {
  Cursor copy = *cursor;
  return cursor_byte(&copy);
}

uint64_t cursor_integer(Cursor *cursor, size_t size) {
  const uint8_t *bytes = cursor_take(cursor, size).at;
  uint64_t value = 0;
  while (size--) value = value << 8 | bytes[size];
  return value;
}

uint8_t cursor_byte(Cursor *cursor) {
  return (uint8_t)cursor_integer(cursor, 1);
}

uint32_t cursor_16(Cursor *cursor) {
  return (uint32_t)cursor_integer(cursor, 2);
}

uint32_t cursor_32(Cursor *cursor) {
  return (uint32_t)cursor_integer(cursor, 4);
}

uint32_t cursor_compressed(Cursor *cursor) {
  uint32_t value = cursor_byte(cursor);
  if (value < 0x80) return value;
  if (value >= 0xE0) cursor_fail(cursor, "a compressed integer is malformed");
  int extra = value < 0xC0 ? 1 : 3;
  for (value &= 0x3F; extra--;) value = value << 8 | cursor_byte(cursor);
  return value;
}

int32_t cursor_compressed_signed(Cursor *cursor) {
  uint8_t first = cursor_peek(cursor);
  int bits = first < 0x80 ? 6 : first < 0xC0 ? 13 : 28;
  uint32_t rotated = cursor_compressed(cursor);
  return (int32_t)(rotated >> 1) - (int32_t)((rotated & 1) << bits);
}

const char *cursor_string(Cursor *cursor) {
  const uint8_t *terminator = memchr(cursor->at, 0, cursor_left(cursor));
  if (!terminator) cursor_fail(cursor, "a string has no end");
  return (const char *)cursor_take(cursor, (size_t)(terminator - cursor->at) + 1).at;
}
