/* spans.h: named stretches of a thread's time, shown as NVTX ranges and in the HYBRIDIZER_TIMELINE file.
 * Call these only if settings()->is_observed. */
#ifndef RUNTIME_SPANS_H
#define RUNTIME_SPANS_H

#include <hybridizer/runtime.h>

typedef struct {
  double start; /* as system_milliseconds */
  char name[512];
} Span;

/* Creates the timeline's file, if one is asked for. */
HybStatus spans_open(void);

/* Spans of one thread nest. */
__attribute__((format(printf, 2, 3))) void span_begin(Span *span, const char *format, ...);
/* Gives its milliseconds. `bytes` is what it copied, or 0. */
double span_end(const Span *span, int64_t bytes);

/* Puts in the timeline a kernel that this thread has just seen end. */
void span_add_kernel(const char *name, double milliseconds);

#endif
