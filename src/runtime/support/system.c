/* system.c: system.h on Linux. */
#include "support/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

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

void *system_open_library(const char *name, const char **error) {
  void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (library == NULL) *error = dlerror();
  return library;
}

void *system_open_file_library(const char *path, const char **error) {
  /* dlopen would look for a path without a slash in the system's folders. */
  char full_path[PATH_MAX];
  if (realpath(path, full_path) != NULL) return system_open_library(full_path, error);
  /* A file that exists only in memory has no real path. */
  if (path[0] == '/' && access(path, R_OK) == 0) return system_open_library(path, error);
  *error = strerror(errno);
  return NULL;
}

void system_close_library(void *library) {
  dlclose(library);
}

void *system_find_data(void *library, const char *symbol) {
  return dlsym(library, symbol);
}

Function system_find_function(void *library, const char *symbol) {
  union {
    void *data;
    Function function;
  } found = {.data = dlsym(library, symbol)};
  return found.function;
}

uint8_t *system_map_stack(size_t size, size_t guard) {
  uint8_t *memory = mmap(NULL, guard + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  if (mprotect(memory + guard, size, PROT_READ | PROT_WRITE) == 0) return memory + guard;
  munmap(memory, guard + size);
  return NULL;
}

bool system_stack_bounds(uintptr_t *lowest, size_t *size) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return false;
  void *address = NULL;
  bool known = pthread_attr_getstack(&attributes, &address, size) == 0;
  pthread_attr_destroy(&attributes);
  *lowest = (uintptr_t)address;
  return known;
}

typedef struct {
  uint8_t *memory;
  int64_t size;
} Scratch;

static _Thread_local Scratch thread_scratch[SCRATCH_COUNT];
static pthread_key_t scratch_key;

static void free_scratch(void *all) {
  for (Scratch *scratch = all; scratch < (Scratch *)all + SCRATCH_COUNT; scratch++) {
    free(scratch->memory);
    *scratch = (Scratch){0};
  }
}

static void create_scratch_key(void) {
  pthread_key_create(&scratch_key, free_scratch);
}

uint8_t *system_thread_scratch(ScratchUse use, int64_t size) {
  static Once once = ONCE_INITIALIZER;
  Scratch *scratch = &thread_scratch[use];
  if (scratch->memory != NULL && scratch->size >= size) return scratch->memory;
  system_once(&once, create_scratch_key);
  pthread_setspecific(scratch_key, thread_scratch);
  free(scratch->memory);
  scratch->size = (size / (64 * KIB) + 1) * (64 * KIB);
  scratch->memory = aligned_alloc(256, (size_t)scratch->size);
  return scratch->memory;
}

void system_free_thread_scratch(ScratchUse use) {
  free(thread_scratch[use].memory);
  thread_scratch[use] = (Scratch){0};
}

bool system_is_in_library(const void *address) {
  Dl_info info;
  return dladdr(address, &info) != 0;
}

bool system_is_mapped(const void *address) {
  uintptr_t page = (uintptr_t)address & -(uintptr_t)sysconf(_SC_PAGESIZE);
  unsigned char is_resident = 0;
  return mincore((void *)page, 1, &is_resident) == 0;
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

double system_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
