#include "system/threads.h"

#include <time.h>

void system_lock(Lock *lock) {
  pthread_mutex_lock(lock);
}

void system_unlock(Lock *lock) {
  pthread_mutex_unlock(lock);
}

void system_wait(Condition *condition, Lock *lock) {
  pthread_cond_wait(condition, lock);
}

void system_wait_a_second(Condition *condition, Lock *lock) {
  struct timespec end;
  clock_gettime(CLOCK_REALTIME, &end);
  end.tv_sec++;
  pthread_cond_timedwait(condition, lock, &end);
}

void system_wake_all(Condition *condition) {
  pthread_cond_broadcast(condition);
}

void system_once(Once *once, void (*function)(void)) {
  pthread_once(once, function);
}

bool system_start_thread(void *(*function)(void *), void *argument) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, function, argument) != 0) return false;
  pthread_detach(thread);
  return true;
}

static pthread_key_t cleanup_key;

static inline void run_cleanup(void *cleanup) {
  ((const ThreadCleanup *)cleanup)->run();
}

static inline void create_cleanup_key(void) {
  pthread_key_create(&cleanup_key, run_cleanup);
}

void system_at_thread_exit(const ThreadCleanup *cleanup) {
  static Once once = ONCE_INITIALIZER;
  system_once(&once, create_cleanup_key);
  pthread_setspecific(cleanup_key, cleanup);
}
