#include "world/unmanaged.h"

#include "analysis/call_graph.h"
#include "analysis/escapes.h"
#include "types/members.h"
#include "types/types.h"
#include "world/report.h"

typedef struct {
  const Origin *origin;
  const Function *function;
  const Position *position;
} Pin;

typedef struct {
  Arena *scratch;
  PointsTo points_to;
  Map returned, visited, unpinned;
  LIST(Pin) pins;
} Search;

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

static bool reaches_host(const Search *search, PlaceSet targets) {
  bool reaches = false;
  FOR_EACH (target, targets) {
    const Origin *origin = target->origin;
    /* A pointer into unmanaged memory also stands for all that has ever been pointed to. */
    if (origin->kind == ORIGIN_ADDRESS) return false;
    reaches |= origin->kind != ORIGIN_KERNEL || map_get_pair(&search->returned, origin->instruction, NULL);
  }
  return reaches;
}

static void note_pins(Search *search, const Frame *frame, const Instruction *instruction, const Position *position) {
  bool pins = instruction_is_intrinsic(instruction, INTRINSIC_PIN);
  if (!pins && !instruction_is_intrinsic(instruction, INTRINSIC_UNPIN)) return;
  FOR_EACH (place, frame->values[instruction->id]) {
    if (place_is_host(place) || !instruction_is_allocation(place->origin->instruction)) continue;
    if (pins)
      LIST_PUSH(search->scratch, search->pins, ((Pin){place->origin, frame->function, position}));
    else
      map_add_pair(search->scratch, &search->unpinned, place->origin, NULL);
  }
}

static void visit_frame(Search *search, const Frame *frame, const Position *position) {
  if (!frame || !map_add_pair(search->scratch, &search->visited, frame, NULL)) return;
  FOR_EACH_IN_FUNCTION (instruction, frame->function) {
    const Position *here = instruction->position ? instruction->position : position;
    note_pins(search, frame, instruction, here);
    if (instruction_is_call(instruction))
      visit_frame(search, points_to_callee(&search->points_to, frame, instruction), here);
    const Instruction *value = instruction->op == OP_STORE ? OPERAND(instruction, 1) : NULL;
    if (!value || instruction_is_zero(value) || !reaches_host(search, frame->values[OPERAND(instruction, 0)->id]))
      continue;
    if (holds_address(value->type) || is_address_number(search->scratch, &(Map){0}, value))
      report_in(frame->function, here, DIAGNOSTIC_CONSTRUCT,
                "this '%s' may give the host the address of unmanaged or pinned memory, which ends with the launch",
                type_display_name(value->type));
  }
}

void unmanaged_report(Arena *scratch, const EntryPoint *entry, const MemoryUse *use) {
  FunctionList functions = call_graph_from(scratch, entry->function);
  if (!has_intrinsic(functions, INTRINSIC_PIN) && !has_intrinsic(functions, INTRINSIC_ALLOCATE_UNMANAGED)) return;
  Search search = {.scratch = scratch, .points_to = points_to_solve(scratch, entry->function)};
  OriginList returned = escapes_to_host(scratch, use);
  FOR_EACH (origin, returned) map_add_pair(scratch, &search.returned, origin->instruction, NULL);
  visit_frame(&search, search.points_to.kernel, entry->function->position);
  FOR_EACH (pin, search.pins)
    if (!map_get_pair(&search.unpinned, pin.origin, NULL))
      report_in(pin.function, pin.position, DIAGNOSTIC_CONSTRUCT,
                "this is the address of a '%s' that the kernel made and pinned, and whose GCHandle it never frees",
                type_display_name(pin.origin->instruction->type));
}
