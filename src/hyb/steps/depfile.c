#include "steps/depfile.h"

#include <string.h>

#include "base/files.h"

static const char *skip_blanks(const char *text) {
  while (*text && (strchr(" \t\r\n", *text) || text_starts_with(text, "\\\n") || text_starts_with(text, "\\\r")))
    text++;
  return text;
}

/* Leaves `*end` after the word's NUL. */
static const char *read_word(const char *text, char **end) {
  while (skip_blanks(text) == text && *text) {
    if (text_starts_with(text, "\\ ") || text_starts_with(text, "\\#") || text_starts_with(text, "$$")) text++;
    *(*end)++ = *text++;
  }
  *(*end)++ = '\0';
  return text;
}

StringList depfile_parse(const char *rule) {
  StringList inputs = {0};
  char *end = memory_allocate(strlen(rule) + 1);
  bool past_targets = false;
  for (const char *text = skip_blanks(rule); *text; text = skip_blanks(text)) {
    char *word = end;
    text = read_word(text, &end);
    if (past_targets) LIST_ADD(&inputs, system_use_slashes(word));
    past_targets = past_targets || text_ends_with(word, ":");
  }
  return inputs;
}

StringList depfile_read(const char *path) {
  const char *rule = system_read(path).bytes;
  return rule ? depfile_parse(rule) : (StringList){0};
}

static const char *escape(const char *path) {
  return text_replace(text_replace(text_replace(path, "$", "$$"), "#", "\\#"), " ", "\\ ");
}

/* CMake, make and Ninja each garble some punctuation in a depfile, and then build every time. They do follow links,
 * but Windows has none to give. */
static bool needs_link(const char *path) {
  return !SYSTEM_IS_WINDOWS && strpbrk(path, "\t\"#$%&'*:;<=>?[\\]^`|") != NULL;
}

bool depfile_write(const char *path, const char *target, StringList inputs) {
  const char *links = string_format("%s.links", path);
  StringList words = {0};
  LIST_ADD(&words, string_format("%s:", escape(target)));
  for (int i = 0; i < inputs.count; i++) {
    const char *input = inputs.items[i];
    if (needs_link(input)) {
      input = string_format("%s/%d", links, i);
      if (!system_create_directories(links) || !system_link(input, inputs.items[i])) return false;
    }
    LIST_ADD(&words, escape(input));
  }
  return system_write(path, string_format("%s\n", list_join(words, " \\\n  ")));
}
