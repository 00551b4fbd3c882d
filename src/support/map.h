/* map.h: a hash table from byte strings to pointers. It cannot be iterated, so no output depends on its order. */
#ifndef HYBRIDIZER_MAP_H
#define HYBRIDIZER_MAP_H

#include "support/arena.h"

typedef struct MapEntry MapEntry;

typedef struct {
  MapEntry **buckets;
  uint32_t count, capacity;
} Map;

/* Returns the place of the key's value, which is null for a new key and never moves. The key is copied. */
void **map_place(Arena *arena, Map *map, const void *key, size_t size);
void *map_get(const Map *map, const void *key, size_t size);

void **map_place_text(Arena *arena, Map *map, const char *key);
void *map_get_text(const Map *map, const char *key);
void **map_place_pair(Arena *arena, Map *map, const void *first, const void *second);
void *map_get_pair(const Map *map, const void *first, const void *second);

/* Uses the map as a set; true if the pair is new. */
bool map_add_pair(Arena *arena, Map *map, const void *first, const void *second);

#endif
