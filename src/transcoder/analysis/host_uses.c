#include "analysis/host_uses.h"

#include "analysis/field_runs.h"
#include "types/layout.h"
#include "types/members.h"

static void add_fields(Text *text, Field *place, bool is_write) {
  FieldList fields = field_starts_run(place) ? type_fields(place->owner) : (FieldList){.items = &place, .count = 1};
  FOR_EACH (field, fields)
    if (field_place(field) == place) text_print(text, "%s%s ", is_write ? "=" : "", field->name);
}

const char *host_uses_list(Arena *scratch, const Function *kernel, const MemoryUse *use) {
  Text text = {.arena = kernel->arena};
  Map listed = {0};
  bool stores_numbers = false, stores_references = use->stores_raw_pointers;
  FOR_EACH (access, use->accesses) {
    const Place *place = access.place;
    if (!place_is_host(place)) continue;
    if (place->field && map_add_pair(scratch, &listed, place->field, access.is_write ? place->field : NULL))
      add_fields(&text, place->field, access.is_write);
    if (place->field || !access.is_write) continue;
    stores_numbers = true;
    stores_references |= place->element && type_layout(place->element)->has_references;
  }
  text_add(&text, stores_references ? "=[*] " : stores_numbers ? "=[] " : "");
  return text_string(&text);
}
