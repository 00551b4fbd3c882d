#include "support/text.h"

#include <stdio.h>
#include <string.h>

static char *reserve(Text *text, size_t count) {
  if (text->length + count >= text->capacity) {
    text->capacity = text->length * 2 + count + 1;
    char *grown = arena_allocate(text->arena, text->capacity);
    if (text->length) memcpy(grown, text->bytes, text->length);
    text->bytes = grown;
  }
  text->length += count;
  return text->bytes + text->length - count;
}

static void print_list(Text *text, const char *pattern, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  size_t count = (size_t)vsnprintf(NULL, 0, pattern, measured);
  va_end(measured);
  (void)vsnprintf(reserve(text, count), count + 1, pattern, arguments);
}

void text_add_bytes(Text *text, const char *bytes, size_t count) {
  memcpy(reserve(text, count), bytes, count);
}

void text_add(Text *text, const char *string) {
  text_add_bytes(text, string, strlen(string));
}

void text_print(Text *text, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  print_list(text, pattern, arguments);
  va_end(arguments);
}

void text_add_quoted(Text *text, const char *string) {
  text_add(text, "\"");
  for (const char *at = string; *at; at++) {
    unsigned char byte = (unsigned char)*at;
    bool could_be_trigraph = byte == '?' && at > string && at[-1] == '?';
    if (byte == '"' || byte == '\\' || could_be_trigraph)
      text_print(text, "\\%c", byte);
    else if (byte < ' ' || byte == 0x7F)
      text_print(text, "\\%03o", byte);
    else
      text_add_bytes(text, at, 1);
  }
  text_add(text, "\"");
}

const char *text_string(const Text *text) {
  return text->bytes ? text->bytes : "";
}

const char *text_format_list(Arena *arena, const char *pattern, va_list arguments) {
  Text text = {.arena = arena};
  print_list(&text, pattern, arguments);
  return text.bytes;
}

const char *text_format(Arena *arena, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *string = text_format_list(arena, pattern, arguments);
  va_end(arguments);
  return string;
}

const char *text_copy(Arena *arena, const char *bytes, size_t count) {
  return memcpy(arena_allocate(arena, count + 1), bytes, count);
}

static void add_code_point(Text *text, uint32_t code) {
  static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
  int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  char *bytes = reserve(text, (size_t)extra + 1);
  bytes[0] = (char)(leads[extra] | code >> 6 * extra);
  for (int i = 1; i <= extra; i++) bytes[i] = (char)(0x80 | (code >> 6 * (extra - i) & 0x3F));
}

const char *text_from_utf16(Arena *arena, const uint8_t *bytes, size_t unit_count) {
  Text text = {.arena = arena};
  for (size_t i = 0; i < unit_count; i++) {
    uint32_t code = bytes[2 * i] | (uint32_t)bytes[2 * i + 1] << 8;
    uint32_t next = i + 1 < unit_count ? bytes[2 * i + 2] | (uint32_t)bytes[2 * i + 3] << 8 : 0;
    if (code >> 10 == 0x36 && next >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
      i++;
    }
    add_code_point(&text, code >> 11 == 0x1B ? 0xFFFD : code);
  }
  return text_string(&text);
}

uint32_t text_next_code_point(const char **at) {
  uint32_t code = (uint8_t) * (*at)++;
  if (code < 0xC0) return code;
  code &= code < 0xE0 ? 0x1F : code < 0xF0 ? 0x0F : 0x07;
  while ((**at & 0xC0) == 0x80) code = code << 6 | (*(*at)++ & 0x3F);
  return code;
}

bool text_equal(const char *first, const char *second) {
  return first && second && strcmp(first, second) == 0;
}

bool text_starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

StringList text_split(Arena *arena, const char *string, const char *separators) {
  StringList parts = {0};
  for (string += strspn(string, separators); *string; string += strspn(string, separators)) {
    size_t length = strcspn(string, separators);
    LIST_PUSH(arena, parts, text_copy(arena, string, length));
    string += length;
  }
  return parts;
}
