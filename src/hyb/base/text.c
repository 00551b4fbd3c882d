#include "base/text.h"

#include <errno.h>
#include <string.h>

#include "system/environment.h"
#include "system/files.h"

Arena *memory_arena(void) {
  static Arena arena = {.is_unlimited = true};
  return &arena;
}

void *memory_allocate(size_t size) {
  return arena_allocate(memory_arena(), size);
}

const char *string_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = text_format_list(memory_arena(), format, arguments);
  va_end(arguments);
  return text;
}

StringList string_split(const char *text, const char *separators) {
  return text_split(memory_arena(), text, separators);
}

bool text_ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && text_equal(text + strlen(text) - strlen(end), end);
}

const char *text_replace(const char *text, const char *old, const char *replacement) {
  StringList pieces = {0};
  for (const char *match = strstr(text, old); match; match = strstr(text, old)) {
    LIST_ADD(&pieces, string_format("%.*s", (int)(match - text), text));
    text = match + strlen(old);
  }
  LIST_ADD(&pieces, text);
  return list_join(pieces, replacement);
}

const char *text_quote(const char *text) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
  if (*text && text[strspn(text, plain)] == '\0') return text;
  if (SYSTEM_IS_WINDOWS) return string_format("\"%s\"", text_replace(text, "\"", "\\\""));
  return string_format("'%s'", text_replace(text, "'", "'\\''"));
}

const char *text_paint(FILE *stream, Colour colour, const char *text) {
  bool is_forced = *system_variable("CLICOLOR_FORCE") && !text_equal(system_variable("CLICOLOR_FORCE"), "0");
  bool is_wanted = is_forced || (system_is_terminal(stream) && !text_equal(system_variable("TERM"), "dumb"));
  return is_wanted && !*system_variable("NO_COLOR") ? string_format("\033[1;%dm%s\033[0m", colour, text) : text;
}

void list_add_array(StringList *list, const char *const *items) {
  for (; *items; items++) LIST_PUSH(memory_arena(), *list, *items);
}

void list_add_list(StringList *list, StringList more) {
  FOR_EACH (item, more) LIST_PUSH(memory_arena(), *list, item);
}

bool list_contains(StringList list, const char *item) {
  for (int i = 0; i < list.count; i++)
    if (text_equal(list.items[i], item)) return true;
  return false;
}

const char *list_join(StringList list, const char *separator) {
  Text text = {.arena = memory_arena()};
  FOR_EACH (item, list) {
    if (item_index > 0) text_add(&text, separator);
    text_add(&text, item);
  }
  return text_string(&text);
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

bool report_failure(const char *action, const char *subject) {
  return report_error("cannot %s '%s': %s", action, subject, strerror(errno));
}
