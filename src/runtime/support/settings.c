#include "support/settings.h"

#include "system/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { USUAL_COPY_THREADS = 12 };

_Atomic(const Settings *) known_settings;
static Settings values;

static int64_t read_number(const char *name, int64_t least, int64_t most, int64_t otherwise) {
  const char *text = system_variable(name);
  if (*text == '\0') return otherwise;
  char *end = NULL;
  int64_t number = strtoll(text, &end, 10);
  if (*end == '\0' && number >= least && number <= most) return number;
  (void)snprintf(values.complaint, sizeof values.complaint,
                 "%s is \"%.64s\", but must be a whole number from %" PRId64 " to %" PRId64, name, text, least, most);
  return otherwise;
}

static bool is_set_except_to(const char *name, const char *exception) {
  const char *text = system_variable(name);
  return *text != '\0' && system_compare_ignoring_case(text, exception) != 0;
}

/* OpenMP's variables serve other libraries too, so a value that means nothing here is no error. A list of counts
 * starts with that of the outermost loop. */
static void read_worker_settings(int64_t processors) {
  int64_t workers = strtoll(system_variable("OMP_NUM_THREADS"), NULL, 10);
  if (workers < 1) workers = processors;
  values.workers = workers < MOST_WORKERS ? (int32_t)workers : MOST_WORKERS;
  bool is_passive = system_compare_ignoring_case(system_variable("OMP_WAIT_POLICY"), "passive") == 0;
  values.spin_milliseconds = is_passive ? 0 : workers > processors ? 0.02 : 2;
}

static void read_settings(void) {
  values.verbose = is_set_except_to("HYBRIDIZER_VERBOSE", "0");
  values.cpu_flavor = is_set_except_to("HYBRIDIZER_FLAVOR", "CUDA");
  /* compute-sanitizer sets this variable for the program that it starts. */
  bool sanitized = *system_variable("NV_SANITIZER_INJECTION_PORT_BASE") != '\0';
  values.exact_allocations = read_number("HYBRIDIZER_POOL", 0, 1, !sanitized) == 0;
  values.profiles = read_number("HYBRIDIZER_PROFILE", 0, 1, 0) == 1;
  const char *timeline = system_variable("HYBRIDIZER_TIMELINE");
  values.timeline = *timeline != '\0' ? system_copy_string(timeline) : NULL;
  values.is_timed = values.profiles || values.timeline != NULL;
  /* Nsight Systems and Nsight Compute set this variable for the program that they start. */
  values.is_observed = values.is_timed || *system_variable("NVTX_INJECTION64_PATH") != '\0';
  values.overlaps = read_number("HYBRIDIZER_OVERLAP", 0, 1, 1) == 1 && !values.is_timed;
  values.heap_bytes = read_number("HYBRIDIZER_HEAP_BYTES", KIB, 1024 * GIB, 0);
  /* .NET reads the log as one array. */
  values.output_bytes = read_number("HYBRIDIZER_OUTPUT_BYTES", KIB, 2 * GIB - MIB, 0);
  /* A GPU thread can have 512 KiB, some of which the kernel's own frame needs. */
  values.stack_bytes = read_number("HYBRIDIZER_STACK_BYTES", KIB, 480 * KIB, 16 * KIB);
  values.slice_microseconds = read_number("HYBRIDIZER_SLICE_MICROSECONDS", 0, 1000000, -1);
  int64_t processors = system_processor_count();
  values.copy_threads = read_number("HYBRIDIZER_COPY_THREADS", 1, MOST_COPY_THREADS,
                                    processors < USUAL_COPY_THREADS ? processors : USUAL_COPY_THREADS);
  read_worker_settings(processors);
}

const Settings *settings_read(void) {
  static Once once = ONCE_INITIALIZER;
  system_once(&once, read_settings);
  known_settings = &values;
  return &values;
}
