#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"

typedef union Block {
  union Block *previous;
  max_align_t alignment;
} Block;

/* Keeps every allocation reachable, so that leak checkers stay quiet. */
static Block *last_block;

void *memory_allocate(size_t size) {
  Block *block = calloc(1, sizeof(Block) + size);
  if (!block) {
    fputs("hyb: error: out of memory\n", stderr);
    abort();
  }
  block->previous = last_block;
  last_block = block;
  return block + 1;
}

char *text_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = memory_allocate(size);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

bool text_equals(const char *left, const char *right) {
  return strcmp(left, right) == 0;
}

bool text_starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

bool text_ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && text_equals(text + strlen(text) - strlen(end), end);
}

const char *text_replace(const char *text, const char *old, const char *replacement) {
  List pieces = {0};
  for (const char *match = strstr(text, old); match; match = strstr(text, old)) {
    LIST_ADD(&pieces, text_format("%.*s", (int)(match - text), text));
    text = match + strlen(old);
  }
  LIST_ADD(&pieces, text);
  return list_join(pieces, replacement);
}

const char *text_quote(const char *text) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
  if (*text && text[strspn(text, plain)] == '\0') return text;
  return text_format("'%s'", text_replace(text, "'", "'\\''"));
}

List text_split(const char *text, const char *separators) {
  List pieces = {0};
  for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
    size_t length = strcspn(text, separators);
    LIST_ADD(&pieces, text_format("%.*s", (int)length, text));
    text += length;
  }
  return pieces;
}

const char *text_paint(FILE *stream, Colour colour, const char *text) {
  bool is_forced = *system_variable("CLICOLOR_FORCE") && !text_equals(system_variable("CLICOLOR_FORCE"), "0");
  bool is_wanted = is_forced || (system_is_terminal(stream) && !text_equals(system_variable("TERM"), "dumb"));
  return is_wanted && !*system_variable("NO_COLOR") ? text_format("\033[1;%dm%s\033[0m", colour, text) : text;
}

void list_add_array(List *list, const char *const *items) {
  for (; *items; items++) {
    if (list->count + 1 >= list->capacity) {
      list->capacity = 2 * list->capacity + 8;
      const char **larger = (const char **)memory_allocate((size_t)list->capacity * sizeof *larger);
      for (int i = 0; i < list->count; i++) larger[i] = list->items[i];
      list->items = larger;
    }
    list->items[list->count++] = *items;
  }
}

void list_add_list(List *list, List more) {
  if (more.count > 0) list_add_array(list, more.items);
}

bool list_contains(List list, const char *item) {
  for (int i = 0; i < list.count; i++)
    if (text_equals(list.items[i], item)) return true;
  return false;
}

const char *list_join(List list, const char *separator) {
  size_t size = 1;
  for (int i = 0; i < list.count; i++) size += strlen(list.items[i]) + strlen(separator);
  char *text = memory_allocate(size);
  char *end = text;
  for (int i = 0; i < list.count; i++) end = stpcpy(stpcpy(end, i > 0 ? separator : ""), list.items[i]);
  return text;
}

bool report_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "hyb: %s ", text_paint(stderr, COLOUR_RED, "error:"));
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  return false;
}
