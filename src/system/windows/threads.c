#include "system/threads.h"

#include "system/windows/win32.h"

void system_lock(Lock *lock) {
  AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void system_unlock(Lock *lock) {
  ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void system_wait(Condition *condition, Lock *lock) {
  SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void system_wait_a_second(Condition *condition, Lock *lock) {
  SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, 1000, 0);
}

void system_wake_all(Condition *condition) {
  WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void system_once(Once *once, void (*function)(void)) {
  BOOL is_pending = FALSE;
  if (!InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_pending, NULL) || !is_pending) return;
  function();
  InitOnceComplete((INIT_ONCE *)once, 0, NULL);
}

typedef struct {
  void *(*function)(void *);
  void *argument;
} ThreadStart;

static inline DWORD WINAPI run_thread(void *context) {
  ThreadStart start = *(ThreadStart *)context;
  free(context);
  start.function(start.argument);
  return 0;
}

bool system_start_thread(void *(*function)(void *), void *argument) {
  /* As on Linux, and not whatever the program was linked with. */
  enum { STACK_BYTES = 8 << 20 };
  ThreadStart *start = malloc(sizeof *start);
  if (!start) return false;
  *start = (ThreadStart){function, argument};
  pin_own_library();
  HANDLE thread = CreateThread(NULL, STACK_BYTES, run_thread, start, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (checked(thread)) return CloseHandle(thread);
  free(start);
  return false;
}

static DWORD cleanup_slot;

/* Windows also calls this as the process ends, when it has killed the other threads with whatever locks they held. */
static inline void WINAPI run_cleanup(void *cleanup) {
  typedef BOOLEAN(WINAPI * Question)(void);
  Question is_ending = (Question)(void (*)(void))GetProcAddress(GetModuleHandleW(L"ntdll"), "RtlDllShutdownInProgress");
  if (cleanup && !is_ending()) ((const ThreadCleanup *)cleanup)->run();
}

static inline void create_cleanup_slot(void) {
  pin_own_library();
  cleanup_slot = FlsAlloc(run_cleanup);
}

void system_at_thread_exit(const ThreadCleanup *cleanup) {
  static Once once = ONCE_INITIALIZER;
  system_once(&once, create_cleanup_slot);
  FlsSetValue(cleanup_slot, (void *)cleanup);
}
