#include "support/map.h"

#include <string.h>

struct MapEntry {
  MapEntry *next;
  void *value;
  uint32_t hash, size;
  unsigned char key[];
};

/* A word at a time, since most keys are a few pointers. */
static uint32_t hash_of(const unsigned char *key, size_t size) {
  uint64_t hash = size;
  for (size_t at = 0; at < size; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, key + at, size - at < sizeof word ? size - at : sizeof word);
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32;
  }
  return (uint32_t)hash;
}

static MapEntry *find(const Map *map, const void *key, size_t size, uint32_t hash) {
  if (!map->capacity) return NULL;
  MapEntry *entry = map->buckets[hash & (map->capacity - 1)];
  while (entry && (entry->hash != hash || entry->size != size || memcmp(entry->key, key, size) != 0))
    entry = entry->next;
  return entry;
}

static void link_entry(Map *map, MapEntry *entry) {
  MapEntry **bucket = &map->buckets[entry->hash & (map->capacity - 1)];
  entry->next = *bucket;
  *bucket = entry;
}

static void grow(Arena *arena, Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? old.capacity * 4 : 8;
  map->buckets = NEW_ARRAY(arena, MapEntry *, map->capacity);
  for (uint32_t i = 0; i < old.capacity; i++) {
    for (MapEntry *entry = old.buckets[i], *next = NULL; entry; entry = next) {
      next = entry->next;
      link_entry(map, entry);
    }
  }
}

void **map_place(Arena *arena, Map *map, const void *key, size_t size) {
  uint32_t hash = hash_of(key, size);
  MapEntry *entry = find(map, key, size, hash);
  if (entry) return &entry->value;
  if (map->count++ >= map->capacity) grow(arena, map);
  entry = arena_allocate(arena, sizeof(MapEntry) + size);
  entry->hash = hash;
  entry->size = (uint32_t)size;
  memcpy(entry->key, key, size);
  link_entry(map, entry);
  return &entry->value;
}

void *map_get(const Map *map, const void *key, size_t size) {
  MapEntry *entry = find(map, key, size, hash_of(key, size));
  return entry ? entry->value : NULL;
}

void **map_place_text(Arena *arena, Map *map, const char *key) {
  return map_place(arena, map, key, strlen(key));
}

void *map_get_text(const Map *map, const char *key) {
  return map_get(map, key, strlen(key));
}

void **map_place_pair(Arena *arena, Map *map, const void *first, const void *second) {
  const void *key[] = {first, second};
  return map_place(arena, map, key, sizeof key);
}

void *map_get_pair(const Map *map, const void *first, const void *second) {
  const void *key[] = {first, second};
  return map_get(map, key, sizeof key);
}

bool map_add_pair(Arena *arena, Map *map, const void *first, const void *second) {
  void **place = map_place_pair(arena, map, first, second);
  bool is_new = !*place;
  *place = map;
  return is_new;
}
