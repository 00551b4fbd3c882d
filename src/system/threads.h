/* threads.h: threads and what they wait with. */
#ifndef SYSTEM_THREADS_H
#define SYSTEM_THREADS_H

#include "system/platform.h"

/* Each starts as its initializer, such as LOCK_INITIALIZER, and needs no release. A lock is not recursive. */
typedef SystemLock Lock;
typedef SystemCondition Condition;
typedef SystemOnce Once;

SYSTEM_API void system_lock(Lock *lock);
SYSTEM_API void system_unlock(Lock *lock);
SYSTEM_API void system_wait(Condition *condition, Lock *lock);
/* At most. */
SYSTEM_API void system_wait_a_second(Condition *condition, Lock *lock);
SYSTEM_API void system_wake_all(Condition *condition);
SYSTEM_API void system_once(Once *once, void (*function)(void));

/* The thread is never joined. */
SYSTEM_API bool system_start_thread(void *(*function)(void *), void *argument);

typedef struct {
  void (*run)(void);
} ThreadCleanup;

/* The calling thread runs it as it ends, so it must last until then. It takes the place of an earlier one. */
SYSTEM_API void system_at_thread_exit(const ThreadCleanup *cleanup);

#endif
