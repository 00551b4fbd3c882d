/* text.h: strings built in an arena. */
#ifndef HYBRIDIZER_TEXT_H
#define HYBRIDIZER_TEXT_H

#include "support/arena.h"

#include <stdarg.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

typedef struct {
  Arena *arena;
  char *bytes;
  size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const char *bytes, size_t count);
void text_add(Text *text, const char *string);
void text_print(Text *text, const char *pattern, ...) PRINTF_LIKE(2);
/* Adds a C string literal that means exactly `string`. */
void text_add_quoted(Text *text, const char *string);
const char *text_string(const Text *text);

const char *text_format(Arena *arena, const char *pattern, ...) PRINTF_LIKE(2);
const char *text_format_list(Arena *arena, const char *pattern, va_list arguments);
const char *text_copy(Arena *arena, const char *bytes, size_t count);
/* Converts little-endian UTF-16; an unpaired surrogate becomes U+FFFD. */
const char *text_from_utf16(Arena *arena, const uint8_t *bytes, size_t unit_count);
/* Reads one character of UTF-8. */
uint32_t text_next_code_point(const char **at);
bool text_equal(const char *first, const char *second);
bool text_starts_with(const char *string, const char *prefix);
/* The non-empty parts between any of the separator characters. */
StringList text_split(Arena *arena, const char *string, const char *separators);

#endif
