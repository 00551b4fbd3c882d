#include "world/copies.h"

#include "types/layout.h"
#include "types/members.h"
#include "world/report.h"

typedef struct {
  Arena *arena;
  EntryPoint *entry;
  Map statics; /* from a field to its index in the entry point's list */
  Map settled; /* the parameters that need no more warnings */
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

/* C#'s `in` and `out` set the same flags, but say nothing about what the reference leads to. */
static int declared_access(const Method *method, int index) {
  Token row = method_parameter_row(method, index);
  if (!row) return 0;
  uint32_t flags = metadata_cell(method->owner->assembly->metadata, row, PARAMETER_FLAGS);
  Type *type = method->parameters.items[index];
  if (type->kind == TYPE_REFERENCE && (flags & PARAMETER_FLAG_OUT || type_layout(type->element)->has_pointers))
    return 0;
  return (flags & PARAMETER_FLAG_IN ? HYB_ACCESS_IN : 0) | (flags & PARAMETER_FLAG_OUT ? HYB_ACCESS_OUT : 0);
}

static void check_attributes(Copies *copies, const Access *access, int flag) {
  const EntryPoint *entry = copies->entry;
  const Instruction *parameter = access->place->origin->instruction;
  int declared = entry->access[parameter->integer] & (HYB_ACCESS_IN | HYB_ACCESS_OUT);
  bool contradicts = flag == HYB_ACCESS_WRITTEN ? declared == HYB_ACCESS_IN : flag && declared == HYB_ACCESS_OUT;
  /* From here on the kernel may be reading what it wrote itself. */
  if (access->is_write && declared == HYB_ACCESS_OUT) map_add_pair(copies->arena, &copies->settled, parameter, NULL);
  /* What an object leads to, if it is neither a field nor an array, is a resident array's data, which keeps writes. */
  if (access->is_write && parameter->type->kind == TYPE_CLASS && !access->place->field && !access->place->element)
    return;
  if (!contradicts || !access->is_certain || !map_add_pair(copies->arena, &copies->settled, parameter, NULL)) return;
  if (access->is_write)
    report_in(entry->function, access->position, DIAGNOSTIC_WRITES_IN,
              "'%s' is marked [In], so the host will not see this write", parameter->text);
  else
    report_in(entry->function, access->position, DIAGNOSTIC_READS_OUT,
              "'%s' is marked [Out], so this reads zeros, not the host's values", parameter->text);
}

void copies_plan(Arena *scratch, EntryPoint *entry, const MemoryUse *use) {
  Program *program = entry->function->program;
  entry->access = NEW_ARRAY(program->arena, int, entry->method->parameters.count);
  int first = method_drops_this(entry->method);
  for (int i = first; i < entry->method->parameters.count; i++)
    entry->access[i - first] = declared_access(entry->method, i);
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
    if (origin->kind != ORIGIN_PARAMETER) continue;
    entry->access[origin->instruction->integer] |= flag;
    /* .NET keeps a store through an `in` parameter. */
    if (access.is_write && access.is_certain && origin->instruction->type->kind == TYPE_REFERENCE)
      entry->access[origin->instruction->integer] &= ~HYB_ACCESS_IN;
    check_attributes(&copies, &access, flag);
  }
}
