/* settings.h: the environment variables, read once. */
#ifndef RUNTIME_SETTINGS_H
#define RUNTIME_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_COPY_THREADS = 32, MOST_WORKERS = 4096 };

typedef struct {
  bool verbose;
  bool cpu_flavor;        /* HYBRIDIZER_FLAVOR names one */
  bool exact_allocations; /* no pool and no packing, so that a memory checker sees each array's bounds */
  bool profiles;
  const char *timeline; /* a path, or null */
  bool is_timed;        /* for either of those: each step of a launch waits, and none overlaps another */
  bool is_observed;     /* timed, or a tool takes NVTX ranges */
  bool overlaps;        /* copies may overlap the kernel */
  int64_t heap_bytes;   /* 0 unless set */
  int64_t output_bytes; /* likewise */
  int64_t stack_bytes;
  int64_t copy_threads;
  int32_t workers;            /* of a CPU loop, its caller included */
  double spin_milliseconds;   /* before an idle one sleeps */
  int64_t slice_microseconds; /* -1 unless set */
  char complaint[256];        /* empty unless a variable has a bad value, for which its field has the default */
} Settings;

extern _Atomic(const Settings *) known_settings;
const Settings *settings_read(void);

/* Inline, since each launch asks several times. */
static inline const Settings *settings(void) {
  const Settings *known = known_settings;
  return known != NULL ? known : settings_read();
}

#endif
