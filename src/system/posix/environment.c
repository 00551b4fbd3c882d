#include "system/environment.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

const char *system_variable(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

void system_default_variable(const char *name, const char *value) {
  setenv(name, value, 0);
}

double system_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int32_t system_processor_count(void) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return (int32_t)sysconf(_SC_NPROCESSORS_ONLN);
}

void system_memory(int64_t *free_bytes, int64_t *total_bytes) {
  int64_t page = sysconf(_SC_PAGESIZE);
  *free_bytes = page * sysconf(_SC_AVPHYS_PAGES);
  *total_bytes = page * sysconf(_SC_PHYS_PAGES);
}
