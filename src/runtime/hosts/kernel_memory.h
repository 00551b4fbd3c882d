/* kernel_memory.h: reads and writes objects where a kernel left them. A GPU's come a page at a time, as needed. */
#ifndef RUNTIME_KERNEL_MEMORY_H
#define RUNTIME_KERNEL_MEMORY_H

#include "hosts/growth.h"

#include <hybridizer/runtime.h>

/* An object starts with its type, and a string has its length there too. */
enum { OBJECT_HEADER_BYTES = 8 };

typedef enum {
  REGION_NONE,      /* such as a literal of the satellite's */
  REGION_BLOCK,     /* the statics themselves, which are in the host's memory */
  REGION_IMAGE,     /* what their initialisers made */
  REGION_SURVIVORS, /* what earlier launches made */
  REGION_HEAP,      /* what this one made */
} RegionKind;

typedef struct {
  uintptr_t start;
  int64_t size;
  RegionKind kind;
  struct Page **pages;
} Region;

/* It starts as zeros but for `is_on_gpu`. After a failure, reads give zeros and writes do nothing. */
typedef struct {
  bool is_on_gpu, is_sorted;
  HybStatus status;
  GROWING(Region) regions;
} KernelMemory;

void kernel_memory_add(KernelMemory *memory, RegionKind kind, const void *start, int64_t size);
void kernel_memory_add_heap(KernelMemory *memory, const HybHeap *heap);
RegionKind kernel_memory_region(KernelMemory *memory, uintptr_t address);
void kernel_memory_read(KernelMemory *memory, uintptr_t address, void *to, int64_t size);
/* Only within a region. */
void kernel_memory_write(KernelMemory *memory, uintptr_t address, const void *from, int64_t size);
/* Notes a lack of memory unless `has_room`, and returns whether all has gone well so far. */
bool kernel_memory_require(KernelMemory *memory, bool has_room);
/* Uploads what was written, and returns the status. */
HybStatus kernel_memory_close(KernelMemory *memory);

#endif
