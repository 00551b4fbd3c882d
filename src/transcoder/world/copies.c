#include "world/copies.h"

#include "analysis/array_accesses.h"
#include "types/layout.h"
#include "world/directions.h"

typedef struct {
  Arena *arena;
  EntryPoint *entry;
  Map statics; /* from a field to its index in the entry point's list */
} Copies;

static void add_static_access(Copies *copies, Field *field, int flag) {
  EntryPoint *entry = copies->entry;
  int **index = (int **)map_place_pair(copies->arena, &copies->statics, field, NULL);
  if (!*index) {
    *index = NEW(copies->arena, int);
    **index = entry->statics.count;
    LIST_PUSH(entry->function->arena, entry->statics, ((StaticUse){field, 0}));
  }
  entry->statics.items[**index].access |= flag;
}

void copies_plan(Arena *scratch, EntryPoint *entry, const MemoryUse *use) {
  Program *program = entry->function->program;
  entry->access = NEW_ARRAY(program->arena, int, entry->function->parameters.count);
  entry->writes = use->writes;
  Copies copies = {.arena = scratch, .entry = entry};
  FOR_EACH (access, use->accesses) {
    const Place *place = access.place;
    const Origin *origin = place->origin;
    bool reads_data = !place->field && (!place->element || !type_layout(place->element)->has_references);
    int flag = access.is_write ? HYB_ACCESS_WRITTEN : reads_data ? HYB_ACCESS_READ : 0;
    if (place_is_host(place) && access.is_write && place->field)
      map_add_pair(program->arena, &program->written_fields, place->field, NULL);
    if (origin->kind == ORIGIN_STATIC) add_static_access(&copies, origin->instruction->field, flag);
    if (origin->kind == ORIGIN_PARAMETER) entry->access[origin->instruction->integer] |= flag;
  }
  array_accesses_list(scratch, entry, use);
  directions_check(entry, use);
}
