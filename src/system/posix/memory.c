#include "system/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *system_allocate_aligned(size_t alignment, size_t size) {
  void *memory = NULL;
  return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

void system_free_aligned(void *memory) {
  free(memory);
}

bool system_is_mapped(const void *address) {
  uintptr_t page = (uintptr_t)address & -(uintptr_t)sysconf(_SC_PAGESIZE);
  unsigned char is_resident = 0;
  return mincore((void *)page, 1, &is_resident) == 0;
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

bool system_call_with_stack(size_t bytes, void *(*work)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  int status = pthread_create(&thread, &attributes, work, argument);
  pthread_attr_destroy(&attributes);
  errno = status;
  return status == 0 && pthread_join(thread, NULL) == 0;
}
