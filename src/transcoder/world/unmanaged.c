#include "world/unmanaged.h"

#include "analysis/call_graph.h"
#include "analysis/escapes.h"
#include "types/members.h"
#include "types/types.h"
#include "world/report.h"

#define DEAD_ADDRESS "this '%s' may give the host the address of unmanaged or pinned memory, which ends with the launch"

static bool has_intrinsic(FunctionList functions, IntrinsicId id) {
  FOR_EACH (function, functions) {
    FOR_EACH_IN_FUNCTION (instruction, function)
      if (instruction_is_intrinsic(instruction, id)) return true;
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

static void report_places(Arena *scratch, const EntryPoint *entry, const MemoryUse *use) {
  Map returned = {0};
  OriginList origins = escapes_to_host(scratch, use);
  FOR_EACH (origin, origins) map_add_pair(scratch, &returned, origin, NULL);
  FOR_EACH (access, use->accesses) {
    const Origin *origin = access.place->origin;
    bool reaches_host =
        origin->kind == ORIGIN_PARAMETER || origin->kind == ORIGIN_STATIC || map_get_pair(&returned, origin, NULL);
    Type *type = access.is_write && reaches_host ? type_of_place(access.place) : NULL;
    if (type && holds_address(type))
      report_in(entry->function, access.position, DIAGNOSTIC_CONSTRUCT, DEAD_ADDRESS, type_display_name(type));
  }
}

/* Whether a long is computed from a block's address or a pointer, without going through memory. */
static bool is_address_number(Arena *scratch, Map *seen, const Instruction *value) {
  if (!type_is_integer(value->type) || type_scalar_size(value->type) != 8 || !map_add_pair(scratch, seen, value, NULL))
    return false;
  if (value->op == OP_CALL) {
    FOR_EACH_BLOCK (block, value->callee)
      if (block->last->op == OP_RETURN && is_address_number(scratch, seen, OPERAND(block->last, 0))) return true;
  }
  if (value->op == OP_CONVERT || value->op == OP_ADD || value->op == OP_PHI || value->op == OP_SELECT) {
    FOR_EACH (operand, value->operands)
      if (type_is_address(operand->type) || is_address_number(scratch, seen, operand)) return true;
  }
  return instruction_is_intrinsic(value, INTRINSIC_ALLOCATE_UNMANAGED);
}

static void report_numbers(Arena *scratch, FunctionList functions, const MemoryUse *use) {
  Map lines = {0};
  FOR_EACH (write, use->writes)
    if (write.position && (write.field || write.element)) map_add_pair(scratch, &lines, write.position, NULL);
  FOR_EACH (function, functions) {
    FOR_EACH_IN_FUNCTION (store, function)
      if (store->op == OP_STORE && map_get_pair(&lines, store->position, NULL) &&
          is_address_number(scratch, &(Map){0}, OPERAND(store, 1)))
        report_in(function, store->position, DIAGNOSTIC_CONSTRUCT, DEAD_ADDRESS,
                  type_display_name(OPERAND(store, 1)->type));
  }
}

void unmanaged_report(Arena *scratch, const EntryPoint *entry, const MemoryUse *use) {
  FunctionList functions = call_graph_from(scratch, entry->function);
  bool pins = has_intrinsic(functions, INTRINSIC_PIN);
  if (!pins && !has_intrinsic(functions, INTRINSIC_ALLOCATE_UNMANAGED)) return;
  report_places(scratch, entry, use);
  report_numbers(scratch, functions, use);
  if (pins && !has_intrinsic(functions, INTRINSIC_UNPIN))
    report_in(entry->function, entry->function->position, DIAGNOSTIC_CONSTRUCT,
              "'%s' takes the address of what a GCHandle pins, and never frees a handle", entry->function->name);
}
