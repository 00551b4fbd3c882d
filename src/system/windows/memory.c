#include "system/memory.h"

#include "system/windows/win32.h"

#include <malloc.h>

void *system_allocate_aligned(size_t alignment, size_t size) {
  return _aligned_malloc(size, alignment);
}

void system_free_aligned(void *memory) {
  _aligned_free(memory);
}

bool system_is_mapped(const void *address) {
  MEMORY_BASIC_INFORMATION region;
  return VirtualQuery(address, &region, sizeof region) && region.State != MEM_FREE;
}

uint8_t *system_map_stack(size_t size, size_t guard) {
  uint8_t *memory = VirtualAlloc(NULL, guard + size, MEM_RESERVE, PAGE_NOACCESS);
  if (!memory) return NULL;
  if (VirtualAlloc(memory + guard, size, MEM_COMMIT, PAGE_READWRITE)) return memory + guard;
  VirtualFree(memory, 0, MEM_RELEASE);
  return NULL;
}

bool system_stack_bounds(uintptr_t *lowest, size_t *size) {
  ULONG_PTR low = 0, high = 0;
  GetCurrentThreadStackLimits(&low, &high);
  *lowest = low;
  *size = high - low;
  return true;
}

typedef struct {
  void *(*work)(void *);
  void *argument;
} Call;

static DWORD WINAPI make_call(void *context) {
  const Call *call = context;
  call->work(call->argument);
  return 0;
}

bool system_call_with_stack(size_t bytes, void *(*work)(void *), void *argument) {
  Call call = {work, argument};
  HANDLE thread = CreateThread(NULL, bytes, make_call, &call, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (!checked(thread)) return false;
  WaitForSingleObject(thread, INFINITE);
  return CloseHandle(thread);
}
