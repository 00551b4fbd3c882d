/* usage.h: the running totals that hosts report as metrics. See HybUsage. */
#ifndef RUNTIME_USAGE_H
#define RUNTIME_USAGE_H

#include <hybridizer/hosting.h>
#include <stdatomic.h>
#include <stdbool.h>

extern atomic_int usage_measurements;

static inline bool usage_is_measured(void) {
  return usage_measurements > 0;
}

/* Each on the thread that asked for the work. */
void usage_add_copy(HybBufferFlags direction, int64_t bytes);
void usage_add_kernel(double milliseconds);

#endif
