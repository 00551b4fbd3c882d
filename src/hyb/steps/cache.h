/* cache.h: earlier results of the compilers, so that going back to options that were built before costs a copy.
 * A result is known by the content of all that went into it. The cache is a folder in the work directory. */
#ifndef HYB_CACHE_H
#define HYB_CACHE_H

#include <stdint.h>

#include "steps/description.h"

/* Stands for all that is known before the step runs: its command, the compiler, the environment and the source.
 * Null if the step has effects that a copy would not repeat. */
const char *cache_key(const Plan *plan, const Step *step);
/* Writes the step's output, depfile and log as a run would. False if there is no such result. */
bool cache_restore(const Plan *plan, const Step *step, const char *key, const char *log);
/* Call after a run; it keeps nothing if a header has changed since that `started`. Drops the results that have been
 * unused for longest. */
bool cache_store(const Plan *plan, const Step *step, const char *key, const char *log, int64_t started);

#endif
