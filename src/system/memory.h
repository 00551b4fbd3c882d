/* memory.h: aligned memory, the address space and stacks. */
#ifndef SYSTEM_MEMORY_H
#define SYSTEM_MEMORY_H

#include "system/platform.h"

#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

/* Null without memory. `alignment` is a power of two, and at least a pointer's. `free` does not take it. */
SYSTEM_API void *system_allocate_aligned(size_t alignment, size_t size);
SYSTEM_API void system_free_aligned(void *memory);

/* Whether the address is in some mapping of the process. */
SYSTEM_API bool system_is_mapped(const void *address);

/* `size` bytes above `guard` bytes that trap any access; null without memory. Never freed. */
SYSTEM_API uint8_t *system_map_stack(size_t size, size_t guard);
/* Of the calling thread's stack; false if unknown. */
SYSTEM_API bool system_stack_bounds(uintptr_t *lowest, size_t *size);
/* Calls `work` on a stack of the given size. */
SYSTEM_API bool system_call_with_stack(size_t bytes, void *(*work)(void *), void *argument);

#endif
