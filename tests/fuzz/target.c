#include "target.h"

#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GAP_BYTES = 16, WINDOW_BYTES = 8 };

void write_input(const char *path, const uint8_t *bytes, size_t size) {
  (void)remove(path); /* some file systems write a truncated file out at once */
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) abort();
}

/* A PE file, a PDB or an ELF file is full of offsets, which a change of its length spoils all at once. */
static bool has_offsets(const uint8_t *bytes, size_t size) {
  return size > WINDOW_BYTES &&
         (memcmp(bytes, "MZ", 2) == 0 || memcmp(bytes, "BSJB", 4) == 0 || memcmp(bytes, "\177ELF", 4) == 0);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed) {
  static const uint8_t padding[WINDOW_BYTES];
  if (!has_offsets(bytes, size) || seed % 32 == 0) return LLVMFuzzerMutate(bytes, size, most);
  size_t places = size - WINDOW_BYTES, start = seed / 32 % places;
  for (int tries = 0; tries < 8 && memcmp(bytes + start, padding, WINDOW_BYTES) == 0; tries++)
    start = (start * 31 + seed) % places;
  LLVMFuzzerMutate(bytes + start, WINDOW_BYTES, WINDOW_BYTES);
  return size;
}

/* To the sanitizer an arena is a few large blocks, so a forbidden gap goes behind each allocation. */
void forbid(const volatile void *start, size_t size) __asm__("__asan_poison_memory_region");
void *allocate(Arena *arena, size_t size) ORIGINAL(arena_allocate);
void *allocate_with_gap(Arena *arena, size_t size) STANDS_IN_FOR(arena_allocate);
void *grow(Arena *arena, const void *items, size_t item_size, int *capacity) ORIGINAL(arena_grow);
void *grow_with_gap(Arena *arena, const void *items, size_t item_size, int *capacity) STANDS_IN_FOR(arena_grow);

void *allocate_with_gap(Arena *arena, size_t size) {
  char *memory = allocate(arena, size > SIZE_MAX - GAP_BYTES ? size : size + GAP_BYTES);
  memset(memory + size, '?', GAP_BYTES); /* so that a string does not happen to end there */
  forbid(memory + size, GAP_BYTES);
  return memory;
}

void *grow_with_gap(Arena *arena, const void *items, size_t item_size, int *capacity) {
  void *grown = grow(arena, items, item_size, capacity);
  allocate_with_gap(arena, 0);
  return grown;
}
