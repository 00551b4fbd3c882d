#include "analysis/escapes.h"

static void add_origin(Arena *arena, OriginList *found, Map *seen, const Origin *origin) {
  if (origin->kind == ORIGIN_KERNEL && instruction_is_allocation(origin->instruction) &&
      !(origin->instruction->flags & FLAG_ON_STACK) && map_add_pair(arena, seen, origin, NULL))
    LIST_PUSH(arena, *found, origin);
}

static OriginList follow_escapes(Arena *arena, const MemoryUse *use, bool to_host, PlaceSet thrown) {
  OriginList found = {0};
  Map seen = {0};
  FOR_EACH (escape, use->escapes)
    if (to_host ? escape.target->kind != ORIGIN_KERNEL : escape.stored->loop != NULL)
      add_origin(arena, &found, &seen, escape.stored);
  FOR_EACH (place, thrown) add_origin(arena, &found, &seen, place->origin);
  FOR_EACH (origin, found) {
    FOR_EACH (place, origin->places) {
      FOR_EACH (content, place->contents)
        if (to_host || content->origin->loop) add_origin(arena, &found, &seen, content->origin);
    }
  }
  return found;
}

OriginList escapes_from_iterations(Arena *arena, const MemoryUse *use) {
  return follow_escapes(arena, use, false, use->thrown);
}

OriginList escapes_to_host(Arena *arena, const MemoryUse *use) {
  return follow_escapes(arena, use, true, (PlaceSet){0});
}

OriginList escapes_stored_or_thrown(Arena *arena, const MemoryUse *use) {
  return follow_escapes(arena, use, true, use->thrown);
}
