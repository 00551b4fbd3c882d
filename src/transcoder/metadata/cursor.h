/* cursor.h: the one bounds-checked way to read an input file. Reading past the end fails the compilation. */
#ifndef HYBRIDIZER_CURSOR_H
#define HYBRIDIZER_CURSOR_H

#include "support/diagnostics.h"

typedef struct {
  Diagnostics *diagnostics;
  const char *path;
  const uint8_t *bytes;
  size_t size;
} InputFile;

typedef struct {
  const InputFile *file;
  const uint8_t *at, *end;
} Cursor;

Cursor cursor_over(const InputFile *file);
_Noreturn void cursor_fail(const Cursor *cursor, const char *cause);
size_t cursor_left(const Cursor *cursor);
/* Returns the next `size` bytes and moves past them. */
Cursor cursor_take(Cursor *cursor, size_t size);
/* Returns what follows the first `offset` bytes. */
Cursor cursor_after(Cursor cursor, size_t offset);
uint8_t cursor_peek(const Cursor *cursor);
/* A little-endian integer of up to 8 bytes. */
uint64_t cursor_integer(Cursor *cursor, size_t size);
uint8_t cursor_byte(Cursor *cursor);
uint32_t cursor_16(Cursor *cursor);
uint32_t cursor_32(Cursor *cursor);
/* ECMA-335 II.23.2 */
uint32_t cursor_compressed(Cursor *cursor);
int32_t cursor_compressed_signed(Cursor *cursor);
/* A string that ends with NUL. */
const char *cursor_string(Cursor *cursor);

#endif
