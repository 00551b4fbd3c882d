/* waiting.h: ways to wait without a lock. */
#ifndef SYSTEM_WAITING_H
#define SYSTEM_WAITING_H

#include "system/platform.h"

#include <stdatomic.h>

/* Sleeps if `word` has that value, until system_wake_sleepers. It may return sooner. */
SYSTEM_API void system_sleep_while(atomic_uint *word, unsigned value);
SYSTEM_API void system_wake_sleepers(atomic_uint *word);

SYSTEM_API void system_sleep(int32_t milliseconds);

/* For each round of a busy wait. */
static inline void system_relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

#endif
