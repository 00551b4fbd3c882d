#include "hosts/kernel_memory.h"

#include "support/report.h"

#include <hybridizer/launch.h>
#include <string.h>

enum { PAGE_BYTES = 1 << 16 };

typedef struct Page {
  bool is_written;
  uint8_t bytes[PAGE_BYTES];
} Page;

bool kernel_memory_require(KernelMemory *memory, bool has_room) {
  if (!has_room && memory->status == HYB_OK)
    memory->status = FAIL(HYB_ERROR_MEMORY, "out of host memory for the objects that a kernel made");
  return memory->status == HYB_OK;
}

void kernel_memory_add(KernelMemory *memory, RegionKind kind, const void *start, int64_t size) {
  if (size == 0 || !kernel_memory_require(memory, RESERVE(memory->regions, 1))) return;
  memory->regions.items[memory->regions.count++] = (Region){(uintptr_t)start, size, kind, NULL};
  memory->is_sorted = false;
}

void kernel_memory_add_heap(KernelMemory *memory, const HybHeap *heap) {
  kernel_memory_add(memory, REGION_HEAP, heap->start, heap->size);
  for (const HybHeapBlock *block = heap->blocks; block != NULL; block = block->next)
    kernel_memory_add(memory, REGION_HEAP, block + 1, (int64_t)block->size);
}

/* The first may be one byte, to look for. */
static int compare_regions(const void *left, const void *right) {
  const Region *first = left, *second = right;
  return first->start < second->start ? -1 : first->start - second->start >= (uintptr_t)second->size;
}

static Region *find_region(KernelMemory *memory, uintptr_t address) {
  size_t count = (size_t)memory->regions.count;
  if (count == 0) return NULL;
  if (!memory->is_sorted) qsort(memory->regions.items, count, sizeof(Region), compare_regions);
  memory->is_sorted = true;
  return bsearch(&(Region){.start = address}, memory->regions.items, count, sizeof(Region), compare_regions);
}

RegionKind kernel_memory_region(KernelMemory *memory, uintptr_t address) {
  const Region *region = find_region(memory, address);
  return region != NULL ? region->kind : REGION_NONE;
}

static void copy_with_gpu(KernelMemory *memory, void *to, const void *from, int64_t size) {
  HybCudaError error = memory->status == HYB_OK ? hyb_cuda_memcpy(to, from, size, HYB_COPY_DEFAULT) : 0;
  if (error != 0)
    memory->status =
        FAIL(HYB_ERROR_DEVICE, "cannot copy the objects that a kernel made: %s", hyb_cuda_get_error_string(error));
}

static int64_t page_count(const Region *region) {
  return (region->size + PAGE_BYTES - 1) / PAGE_BYTES;
}

static int64_t bytes_in_page(const Region *region, int64_t offset, int64_t most) {
  int64_t room = PAGE_BYTES - offset % PAGE_BYTES;
  if (region->size - offset < room) room = region->size - offset;
  return room < most ? room : most;
}

/* Null after a failure. */
static Page *page_at(KernelMemory *memory, Region *region, int64_t offset) {
  if (region->pages == NULL) region->pages = (Page **)calloc((size_t)page_count(region), sizeof(Page *));
  if (!kernel_memory_require(memory, region->pages != NULL) || region->pages == NULL) return NULL;
  Page **page = &region->pages[offset / PAGE_BYTES];
  if (*page != NULL) return *page;
  *page = calloc(1, sizeof **page);
  if (!kernel_memory_require(memory, *page != NULL) || *page == NULL) return NULL;
  offset -= offset % PAGE_BYTES;
  copy_with_gpu(memory, (*page)->bytes, (void *)(region->start + offset), bytes_in_page(region, offset, PAGE_BYTES));
  return *page;
}

static void transfer(KernelMemory *memory, uintptr_t address, uint8_t *bytes, int64_t size, bool writes) {
  Region *region = memory->is_on_gpu ? find_region(memory, address) : NULL;
  if (!memory->is_on_gpu || (region != NULL && region->kind == REGION_BLOCK)) {
    memcpy(writes ? (void *)address : bytes, writes ? bytes : (void *)address, (size_t)size);
    return;
  }
  if (region == NULL) {
    copy_with_gpu(memory, bytes, (void *)address, size);
    return;
  }
  for (int64_t offset = (int64_t)(address - region->start), part = 0; size > 0 && offset < region->size;
       offset += part, bytes += part, size -= part) {
    Page *page = page_at(memory, region, offset);
    if (page == NULL) return;
    uint8_t *mirror = page->bytes + offset % PAGE_BYTES;
    part = bytes_in_page(region, offset, size);
    memcpy(writes ? mirror : bytes, writes ? bytes : mirror, (size_t)part);
    page->is_written |= writes;
  }
}

void kernel_memory_read(KernelMemory *memory, uintptr_t address, void *to, int64_t size) {
  if (size > 0 && memory->status == HYB_OK) transfer(memory, address, to, size, false);
  if (size > 0 && memory->status != HYB_OK) memset(to, 0, (size_t)size);
}

void kernel_memory_write(KernelMemory *memory, uintptr_t address, const void *from, int64_t size) {
  if (memory->status == HYB_OK) transfer(memory, address, (uint8_t *)from, size, true);
}

HybStatus kernel_memory_close(KernelMemory *memory) {
  for (int64_t i = 0; i < memory->regions.count; i++) {
    const Region *region = &memory->regions.items[i];
    for (int64_t offset = 0; region->pages != NULL && offset < region->size; offset += PAGE_BYTES) {
      Page *page = region->pages[offset / PAGE_BYTES];
      if (page == NULL) continue;
      if (page->is_written)
        copy_with_gpu(memory, (void *)(region->start + offset), page->bytes, bytes_in_page(region, offset, PAGE_BYTES));
      free(page);
    }
    free((void *)region->pages);
  }
  free(memory->regions.items);
  return memory->status;
}
