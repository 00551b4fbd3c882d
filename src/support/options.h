/* options.h: what a build may ask of the translation of its kernels. */
#ifndef HYBRIDIZER_OPTIONS_H
#define HYBRIDIZER_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* A trace call prints if its level is at most `level`, it shares a bit with `mask`, and its thread is in range. */
typedef struct {
  int level; /* -1 for none */
  uint32_t mask;
  int64_t block;             /* -1 for all */
  int64_t first_id, last_id; /* global ids, both included; first_id is -1 for no lower bound */
} TraceOptions;

typedef struct {
  bool has_checks, has_line_info;
  bool skips_tuning;
  bool may_reassociate; /* sums of floats may be grouped anew */
  bool reports_loops;   /* a note for each loop on what was done with it, or why not */
  bool is_debuggable;   /* every local can be seen in a debugger, and loops stay as they were written */
  bool gives_hints;
  bool checks_shared_memory; /* CPU flavors look for races and for reads of what nothing wrote */
  TraceOptions trace;
  bool verifies, dumps; /* the IR, after each pass */
} KernelOptions;

#define DEFAULT_KERNEL_OPTIONS                                                                                         \
  {                                                                                                                    \
    .has_checks = true, .trace = {.level = -1, .mask = UINT32_MAX, .block = -1, .first_id = -1, .last_id = INT64_MAX } \
  }

#endif
