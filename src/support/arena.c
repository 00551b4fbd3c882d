#include "support/arena.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Chunks start small, since most scratch arenas hold little. */
enum { FIRST_CHUNK_SIZE = 1 << 11, CHUNK_SIZE = 1 << 18, ALIGNMENT = 8 };

struct ArenaChunk {
  ArenaChunk *previous;
};

static void add_chunk(Arena *arena, size_t size) {
  Arena *owner = arena->owner ? arena->owner : arena;
  const size_t limit = owner->is_unlimited ? SIZE_MAX / 2 : (size_t)ARENA_LIMIT_MEBIBYTES << 20;
  ArenaChunk *chunk = size > limit - owner->total ? NULL : calloc(1, sizeof(ArenaChunk) + size);
  if (!chunk) longjmp(*owner->exhausted, ARENA_EXHAUSTED);
  chunk->previous = arena->chunks;
  arena->chunks = chunk;
  arena->next = (char *)(chunk + 1);
  arena->left = size;
  arena->total += size;
  if (arena->owner) owner->total += size;
}

void *arena_allocate(Arena *arena, size_t size) {
  size_t padded = size > SIZE_MAX - ALIGNMENT ? SIZE_MAX : (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (padded > arena->left || !arena->next) {
    size_t usual = arena->total < CHUNK_SIZE ? FIRST_CHUNK_SIZE + arena->total : CHUNK_SIZE;
    add_chunk(arena, padded > usual ? padded : usual);
  }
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

static void free_chunks(Arena *arena) {
  while (arena->chunks) {
    ArenaChunk *previous = arena->chunks->previous;
    free(arena->chunks);
    arena->chunks = previous;
  }
}

void arena_free(Arena *arena) {
  for (Arena *scratch = arena->scratch, *earlier = NULL; scratch; scratch = earlier) {
    earlier = scratch->scratch;
    arena_close_scratch(scratch);
  }
  free_chunks(arena);
  *arena = (Arena){.exhausted = arena->exhausted};
}

Arena *arena_open_scratch(Arena *owner) {
  Arena *scratch = malloc(sizeof(Arena));
  if (!scratch) longjmp(*owner->exhausted, ARENA_EXHAUSTED);
  *scratch = (Arena){.owner = owner, .scratch = owner->scratch};
  return owner->scratch = scratch;
}

void arena_close_scratch(Arena *scratch) {
  assert(scratch->owner->scratch == scratch);
  scratch->owner->scratch = scratch->scratch;
  scratch->owner->total -= scratch->total;
  free_chunks(scratch);
  free(scratch);
}
