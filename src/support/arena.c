#include "support/arena.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 18, ALIGNMENT = 8 };

struct ArenaChunk {
  ArenaChunk *previous;
};

static void add_chunk(Arena *arena, size_t size) {
  const size_t limit = arena->is_unlimited ? SIZE_MAX / 2 : (size_t)ARENA_LIMIT_MEBIBYTES << 20;
  ArenaChunk *chunk = size > limit - arena->total ? NULL : calloc(1, sizeof(ArenaChunk) + size);
  if (!chunk) longjmp(*arena->exhausted, ARENA_EXHAUSTED);
  chunk->previous = arena->chunks;
  arena->chunks = chunk;
  arena->next = (char *)(chunk + 1);
  arena->left = size;
  arena->total += size;
}

void *arena_allocate(Arena *arena, size_t size) {
  size_t padded = size > SIZE_MAX - ALIGNMENT ? SIZE_MAX : (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (padded > arena->left || !arena->next) add_chunk(arena, padded > CHUNK_SIZE ? padded : CHUNK_SIZE);
  void *memory = arena->next;
  arena->next += padded;
  arena->left -= padded;
  return memory;
}

void *arena_grow(Arena *arena, const void *items, size_t item_size, int *capacity) {
  int old_capacity = *capacity;
  *capacity = old_capacity ? old_capacity * 2 : 2;
  void *grown = arena_allocate(arena, item_size * (size_t)*capacity);
  if (old_capacity) memcpy(grown, items, item_size * (size_t)old_capacity);
  return grown;
}

void arena_free(Arena *arena) {
  while (arena->chunks) {
    ArenaChunk *previous = arena->chunks->previous;
    free(arena->chunks);
    arena->chunks = previous;
  }
  *arena = (Arena){.exhausted = arena->exhausted};
}
