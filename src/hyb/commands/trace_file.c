#include "commands/trace_file.h"
#include "system/files.h"

#define PCRE2_CODE_UNIT_WIDTH 8

#include <ctype.h>
#include <errno.h>
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

typedef struct {
  TraceFile *file;
  pcre2_code *filter;
  pcre2_match_data *match;
  size_t number;
  bool has_trace, has_nul;
} Reader;

static const char marker[] = "[trace ";

static const char *pcre2_message(int error) {
  PCRE2_UCHAR message[256];
  pcre2_get_error_message(error, message, sizeof message);
  return string_format("%s", (const char *)message);
}

static bool compile_filter(Reader *reader, const char *pattern) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  reader->filter = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF,
                                 &error, &offset, NULL);
  if (!reader->filter) return report_error("the filter '%s', at offset %zu: %s", pattern, offset, pcre2_message(error));
  pcre2_jit_compile(reader->filter, PCRE2_JIT_COMPLETE); /* without it, matching is only slower */
  reader->match = pcre2_match_data_create(1, NULL);
  return true;
}

static TraceLine *add_line(TraceFile *file) {
  if (file->count == file->capacity) {
    file->capacity *= 2;
    TraceLine *lines = memory_allocate(file->capacity * sizeof *lines);
    file->lines = memcpy(lines, file->lines, file->count * sizeof *lines);
  }
  return &file->lines[file->count++];
}

/* Finds "[trace ID] File.cs(LINE): message". It may follow output without a line break, or a prefix of a log. */
static char *find_trace(char *text, TraceLine *line) {
  for (char *start = strstr(text, marker); start; start = strstr(start + 1, marker)) {
    char *digits = start + strlen(marker), *end = NULL;
    line->thread = strtoll(digits, &end, 10);
    if (end == digits || strncmp(end, "] ", 2) != 0) continue;
    line->place = end + 2;
    line->message = strstr(line->place, "):");
    return line->message ? start : NULL;
  }
  return NULL;
}

/* Returns the length that is left. Logs of terminals and of CI have these. */
static size_t remove_colours(char *text) {
  char *end = text;
  for (const char *at = text; *at;) {
    size_t length = at[0] == '\033' && at[1] == '[' ? 2 + strspn(at + 2, "0123456789;") : 0;
    if (length && at[length])
      at += length + 1;
    else
      *end++ = *at++;
  }
  *end = '\0';
  return (size_t)(end - text);
}

static bool take_line(Reader *reader, char *text) {
  size_t length = remove_colours(text);
  while (length > 0 && isspace((unsigned char)text[length - 1])) text[--length] = '\0';
  TraceLine line = {.number = reader->number};
  const char *start = find_trace(text, &line);
  if (!start) {
    reader->file->has_lost_output |= strstr(text, "wrote more than a launch can hold") != NULL;
    return true;
  }
  reader->has_trace = true;
  int matched = reader->filter
                    ? pcre2_match(reader->filter, (PCRE2_SPTR)start, PCRE2_ZERO_TERMINATED, 0, 0, reader->match, NULL)
                    : 0;
  if (matched == PCRE2_ERROR_NOMATCH) return true;
  if (matched < 0)
    return report_error("%s:%zu: the filter failed: %s", reader->file->path, reader->number, pcre2_message(matched));
  size_t size = strlen(line.place) + 1, place_length = (size_t)(line.message - line.place) + 1;
  char *copy = memcpy(memory_allocate(size), line.place, size);
  copy[place_length] = '\0';
  line.place = copy;
  line.message = copy + place_length + 1 + (copy[place_length + 1] == ' ');
  *add_line(reader->file) = line;
  return true;
}

static bool read_lines(Reader *reader, FILE *stream) {
  char *text = NULL;
  size_t capacity = 0;
  bool succeeded = true;
  for (int64_t length = 0; succeeded && (length = system_read_line(stream, &text, &capacity)) >= 0;) {
    reader->number++;
    reader->has_nul |= strlen(text) < (size_t)length;
    /* No message has a CR, and other output may have a NUL. */
    for (char *piece = text, *end = NULL; succeeded && piece < text + length; piece = end + 1) {
      end = piece + strcspn(piece, "\r");
      *end = '\0';
      succeeded = take_line(reader, piece);
    }
  }
  free(text);
  return succeeded && (!ferror(stream) || report_error("cannot read %s: %s", reader->file->path, strerror(errno)));
}

static size_t digit_of(const TraceLine *line, int shift) {
  return (((uint64_t)line->thread ^ (UINT64_C(1) << 63)) >> shift) & UINT8_MAX;
}

/* A radix sort, which is stable and takes linear time. */
static void order_by_thread(TraceFile *file) {
  TraceLine *spare = memory_allocate(file->count * sizeof *spare);
  for (int shift = 0; shift < 64 && file->count > 0; shift += 8) {
    size_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < file->count; i++) starts[digit_of(&file->lines[i], shift) + 1]++;
    if (starts[digit_of(file->lines, shift) + 1] == file->count) continue;
    for (int digit = 0; digit < UINT8_MAX; digit++) starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < file->count; i++) spare[starts[digit_of(&file->lines[i], shift)]++] = file->lines[i];
    TraceLine *sorted = spare;
    spare = file->lines;
    file->lines = sorted;
  }
}

static bool read_file(Reader *reader) {
  const char *path = reader->file->path;
  FILE *stream = system_open_to_read(path);
  if (!stream) return report_error("cannot read %s: %s", path, strerror(errno));
  bool succeeded = read_lines(reader, stream);
  fclose(stream);
  if (!succeeded || reader->has_trace) return succeeded;
  if (reader->has_nul)
    return report_error("%s is UTF-16 or binary, not UTF-8; in PowerShell, write it with | Out-File -Encoding utf8",
                        path);
  return report_error("%s has no line like '[trace 0] Program.cs(12): ...'; was the program built with a trace level?",
                      path);
}

bool trace_file_read(TraceFile *file, const char *path, const char *filter) {
  *file = (TraceFile){.path = path, .capacity = 1024};
  file->lines = memory_allocate(file->capacity * sizeof *file->lines);
  Reader reader = {.file = file};
  bool succeeded = (!filter || compile_filter(&reader, filter)) && read_file(&reader);
  pcre2_match_data_free(reader.match);
  pcre2_code_free(reader.filter);
  if (succeeded) order_by_thread(file);
  return succeeded;
}
