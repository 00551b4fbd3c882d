#include "world/unmanaged.h"

#include "analysis/call_graph.h"
#include "analysis/escapes.h"
#include "types/members.h"
#include "types/types.h"
#include "world/report.h"

static bool has_unmanaged_memory(Arena *scratch, Function *kernel) {
  FunctionList functions = call_graph_from(scratch, kernel);
  FOR_EACH (function, functions) {
    FOR_EACH_IN_FUNCTION (instruction, function)
      if (instruction_is_intrinsic(instruction, INTRINSIC_ALLOCATE_UNMANAGED) ||
          instruction_is_intrinsic(instruction, INTRINSIC_PIN))
        return true;
  }
  return false;
}

static bool holds_address(Type *type) {
  FieldList fields = type->kind == TYPE_STRUCT ? type_fields(type) : (FieldList){0};
  FOR_EACH (field, fields)
    if (holds_address(field->type)) return true;
  return type->kind == TYPE_POINTER || type_is_native_integer(type);
}

/* As it is declared; null for raw memory. */
static Type *type_of_place(const Place *place) {
  if (place->field || place->element) return place->field ? place->field->type : place->element;
  Type *root = place->origin->instruction->type;
  return type_is_span(root) ? root->arguments.items[0] : root->element;
}

void unmanaged_report(Arena *scratch, const EntryPoint *entry, const MemoryUse *use) {
  if (!has_unmanaged_memory(scratch, entry->function)) return;
  Map returned = {0};
  OriginList origins = escapes_to_host(scratch, use);
  FOR_EACH (origin, origins) map_add_pair(scratch, &returned, origin, NULL);
  FOR_EACH (access, use->accesses) {
    const Origin *origin = access.place->origin;
    bool reaches_host =
        origin->kind == ORIGIN_PARAMETER || origin->kind == ORIGIN_STATIC || map_get_pair(&returned, origin, NULL);
    Type *type = access.is_write && reaches_host ? type_of_place(access.place) : NULL;
    if (type && holds_address(type))
      report_in(entry->function, access.position, DIAGNOSTIC_CONSTRUCT,
                "this '%s' may give the host the address of unmanaged or pinned memory, which ends with the launch",
                type_display_name(type));
  }
}
