#include "system/environment.h"

#include "system/windows/win32.h"

typedef struct KeptText {
  struct KeptText *next;
  char *text;
} KeptText;

/* Callers hold on to a value, so each one that has been seen stays. Takes over `text`. */
static inline const char *keep_text(char *text) {
  static SRWLOCK lock = SRWLOCK_INIT;
  static KeptText *all;
  AcquireSRWLockExclusive(&lock);
  KeptText *kept = all;
  while (kept && strcmp(kept->text, text) != 0) kept = kept->next;
  if (!kept && (kept = malloc(sizeof *kept))) {
    *kept = (KeptText){all, text};
    all = kept;
  } else {
    free(text);
  }
  ReleaseSRWLockExclusive(&lock);
  return kept ? kept->text : "";
}

const char *system_variable(const char *name) {
  wchar_t *wide_name = widen(name);
  DWORD count = wide_name ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
  wchar_t *wide = count ? calloc(count, sizeof *wide) : NULL;
  char *value = wide && GetEnvironmentVariableW(wide_name, wide, count) < count ? narrow(wide) : NULL;
  free(wide);
  free(wide_name);
  return value ? keep_text(value) : "";
}

void system_default_variable(const char *name, const char *value) {
  wchar_t *wide_name = widen(name), *wide_value = widen(value);
  if (wide_name && wide_value && !*system_variable(name)) SetEnvironmentVariableW(wide_name, wide_value);
  free(wide_name);
  free(wide_value);
}

double system_milliseconds(void) {
  LARGE_INTEGER ticks, per_second;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&per_second);
  return (double)ticks.QuadPart * 1e3 / (double)per_second.QuadPart;
}

/* The mask covers one group of up to 64 processors, so it says something only if it has been narrowed. */
int32_t system_processor_count(void) {
  DWORD_PTR allowed = 0, present = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed != present)
    return __builtin_popcountll(allowed);
  return (int32_t)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void system_memory(int64_t *free_bytes, int64_t *total_bytes) {
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  *free_bytes = (int64_t)status.ullAvailPhys;
  *total_bytes = (int64_t)status.ullTotalPhys;
}
