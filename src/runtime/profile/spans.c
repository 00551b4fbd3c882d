#include "profile/spans.h"

#include "support/report.h"
#include "support/settings.h"
#include "system/system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NVTX is all in the toolkit's headers, and finds the attached tool itself. */
#ifdef HYB_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop() (void)0
#endif

/* About 100 MB, which a viewer still opens. */
enum { MOST_EVENTS = 1000000 };

static Lock lock = LOCK_INITIALIZER;
static FILE *timeline; /* in the Trace Event Format, as a JSON array */
static int open_error;
static double origin;
static int64_t event_count;

static void close_timeline(void) {
  system_lock(&lock);
  (void)fputs("\n]\n", timeline);
  bool failed = ferror(timeline) != 0;
  if (fclose(timeline) != 0 || failed)
    (void)fprintf(stderr, "hybridizer: cannot write the timeline %s\n", settings()->timeline);
  else if (event_count > MOST_EVENTS)
    (void)fprintf(stderr, "hybridizer: the timeline has the first %d of %" PRId64 " events\n", MOST_EVENTS,
                  event_count);
  timeline = NULL;
  system_unlock(&lock);
}

static void open_timeline(void) {
  origin = system_milliseconds();
  timeline = system_open_to_write(settings()->timeline);
  if (timeline == NULL) {
    open_error = errno;
    return;
  }
  (void)fputs("[", timeline);
  (void)atexit(close_timeline);
}

HybStatus spans_open(void) {
  static Once once = ONCE_INITIALIZER;
  if (settings()->timeline == NULL) return HYB_OK;
  system_once(&once, open_timeline);
  if (open_error == 0) return HYB_OK;
  return FAIL(HYB_ERROR_ARGUMENT, "cannot create %s, which HYBRIDIZER_TIMELINE names: %s", settings()->timeline,
              strerror(open_error));
}

static void write_text(const char *text) {
  for (; *text != '\0'; text++) {
    if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
      (void)fprintf(timeline, "\\u%04x", (unsigned)*text);
    else
      (void)fputc(*text, timeline);
  }
}

/* In microseconds, and without %f, which follows the program's locale. */
static void write_time(const char *key, int64_t nanoseconds) {
  (void)fprintf(timeline, ",\"%s\":%" PRId64 ".%03d", key, nanoseconds / 1000, (int)(nanoseconds % 1000));
}

static void write_event(const char *prefix, const char *name, double start, double end, int64_t bytes) {
  static int32_t thread_count;
  static _Thread_local int32_t thread;
  system_lock(&lock);
  if (timeline != NULL && event_count++ < MOST_EVENTS) {
    if (thread == 0) thread = ++thread_count;
    int64_t first = start > origin ? (int64_t)((start - origin) * 1e6) : 0;
    (void)fprintf(timeline, "%s\n{\"name\":\"%s", event_count > 1 ? "," : "", prefix);
    write_text(name);
    (void)fprintf(timeline, "\",\"ph\":\"X\",\"pid\":1,\"tid\":%d", thread);
    write_time("ts", first);
    write_time("dur", (int64_t)((end - origin) * 1e6) - first);
    if (bytes > 0) (void)fprintf(timeline, ",\"args\":{\"bytes\":%" PRId64 "}", bytes);
    (void)fputc('}', timeline);
  }
  system_unlock(&lock);
}

void span_begin(Span *span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(span->name, sizeof span->name, format, arguments);
  va_end(arguments);
  /* A name that was cut must not end inside a UTF-8 character. */
  if (length >= sizeof span->name)
    for (length = sizeof span->name - 1; length > 0 && (span->name[length - 1] & 0x80) != 0; length--)
      span->name[length - 1] = '\0';
  (void)spans_open(); /* loading a satellite reports the failure */
  nvtxRangePushA(span->name);
  span->start = system_milliseconds();
}

double span_end(const Span *span, int64_t bytes) {
  double end = system_milliseconds();
  nvtxRangePop();
  write_event("", span->name, span->start, end, bytes);
  return end - span->start;
}

void span_add_kernel(const char *name, double milliseconds) {
  double end = system_milliseconds();
  write_event("kernel ", name, end - milliseconds, end, 0);
}
