/* trace_diff.c: `hyb trace-diff`. Threads run in any order, so each is compared with its namesake. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "commands/commands.h"
#include "commands/trace_file.h"

typedef struct {
  const char *paths[2];
  const char *filter;
  double tolerance;
} Options;

/* The lines of one thread in one file. */
typedef struct {
  const TraceFile *file;
  const TraceLine *lines;
  size_t count;
  size_t left; /* in the file, these included */
} Thread;

static bool starts_number(const char *text) {
  return isdigit((unsigned char)text[*text == '-']);
}

typedef struct {
  double value;
  size_t length;
  bool is_whole;
} Number;

static Number read_number(const char *text) {
  char *end = NULL;
  double value = strtod(text, &end);
  const char *after_digits = text + 1 + strspn(text + 1, "0123456789");
  return (Number){value, (size_t)(end - text), end == after_digits || !strchr(".Ee", *after_digits)};
}

/* Moves past both. Two whole numbers, which may be indices or counts, have to be equal. */
static bool skip_close_numbers(const char **first, const char **second, double tolerance) {
  Number left = read_number(*first), right = read_number(*second);
  bool is_same = left.length == right.length && memcmp(*first, *second, left.length) == 0;
  *first += left.length;
  *second += right.length;
  if (is_same || (left.is_whole && right.is_whole)) return is_same;
  return fabs(left.value - right.value) <= tolerance * fmax(1, fmin(fabs(left.value), fabs(right.value)));
}

static bool messages_agree(const char *first, const char *second, double tolerance) {
  if (tolerance == 0) return text_equal(first, second);
  for (;;) {
    /* An aligned number with more digits has fewer blanks. */
    first += strspn(first, " ");
    second += strspn(second, " ");
    if (starts_number(first) && starts_number(second)) {
      if (!skip_close_numbers(&first, &second, tolerance)) return false;
    } else if (*first != *second || !*first) {
      return *first == *second;
    } else {
      first++;
      second++;
    }
  }
}

static size_t count_agreeing(const Thread *pair, double tolerance) {
  size_t count = 0;
  while (count < pair[0].count && count < pair[1].count &&
         text_equal(pair[0].lines[count].place, pair[1].lines[count].place) &&
         messages_agree(pair[0].lines[count].message, pair[1].lines[count].message, tolerance))
    count++;
  return count;
}

static void show_divergence(const Thread *pair, size_t step) {
  const TraceLine *next = &pair[step < pair[0].count ? 0 : 1].lines[step];
  printf("%s: thread %" PRId64 " diverges, at its line %zu\n", next->place, next->thread, step + 1);
  if (step > 0) printf("  both: %s: %s\n", pair[0].lines[step - 1].place, pair[0].lines[step - 1].message);
  for (const Thread *side = pair; side < pair + 2; side++) {
    if (step < side->count)
      printf("  %s:%zu: %s: %s\n", side->file->path, side->lines[step].number, side->lines[step].place,
             side->lines[step].message);
    else
      printf("  %s: the thread has no %s\n", side->file->path, step > 0 ? "more lines" : "lines");
  }
}

/* Moves both on to the lowest id that either has left. False if there is none. */
static bool next_thread(Thread *pair) {
  int64_t lowest = INT64_MAX;
  for (Thread *side = pair; side < pair + 2; side++) {
    side->lines += side->count;
    side->left -= side->count;
    if (side->left && side->lines->thread < lowest) lowest = side->lines->thread;
  }
  for (Thread *side = pair; side < pair + 2; side++)
    for (side->count = 0; side->count < side->left && side->lines[side->count].thread == lowest;) side->count++;
  return pair[0].left || pair[1].left;
}

static TraceVerdict compare(const TraceFile *files, double tolerance) {
  Thread pair[] = {{&files[0], files[0].lines, 0, files[0].count}, {&files[1], files[1].lines, 0, files[1].count}};
  size_t threads = 0, differing = 0;
  for (; next_thread(pair); threads++) {
    size_t step = count_agreeing(pair, tolerance);
    if ((step < pair[0].count || step < pair[1].count) && differing++ == 0) show_divergence(pair, step);
  }
  if (differing)
    printf("threads that diverge: %zu of %zu\n", differing, threads);
  else
    printf("the traces agree (lines: %zu, threads: %zu)\n", files[0].count, threads);
  for (int i = 0; i < 2; i++)
    if (files[i].has_lost_output)
      printf("%s lacks lines, since a launch printed too much; trace fewer ids or levels\n", files[i].path);
  return differing ? TRACES_DIFFER : TRACES_AGREE;
}

static bool read_tolerance(const char *text, double *tolerance) {
  char *end = NULL;
  *tolerance = strtod(text, &end);
  return (end > text && !*end && *tolerance >= 0) ||
         report_error("the tolerance '%s' is not a number from 0, such as 1e-6", text);
}

/* For `--name VALUE` and `--name=VALUE`. Null for another argument, or if the value is missing. */
static const char *option_value(char ***argument, const char *name) {
  if (text_starts_with(**argument, string_format("%s=", name))) return **argument + strlen(name) + 1;
  return text_equal(**argument, name) && (*argument)[1] ? *++*argument : NULL;
}

static bool read_options(char **arguments, Options *options) {
  int path_count = 0;
  for (; *arguments; arguments++) {
    const char *filter = option_value(&arguments, "--filter");
    const char *tolerance = filter ? NULL : option_value(&arguments, "--tolerance");
    if (filter) options->filter = filter;
    if (tolerance && !read_tolerance(tolerance, &options->tolerance)) return false;
    if (filter || tolerance) continue;
    if (path_count == 2 || **arguments == '-')
      return report_error("'%s' is unexpected or lacks its value; see hyb --help", *arguments);
    options->paths[path_count++] = *arguments;
  }
  return path_count == 2 || report_error("trace-diff needs two files; see hyb --help");
}

TraceVerdict command_trace_diff(char **arguments) {
  Options options = {0};
  TraceFile files[2];
  if (!read_options(arguments, &options) || !trace_file_read(&files[0], options.paths[0], options.filter) ||
      !trace_file_read(&files[1], options.paths[1], options.filter))
    return TRACES_NOT_COMPARED;
  if (files[0].count || files[1].count) return compare(files, options.tolerance);
  report_error("the filter '%s' matches no line", options.filter);
  return TRACES_NOT_COMPARED;
}
