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
  const Function *function;
  const Position *position;
  Type *type;
} Leak;

typedef struct {
  Arena *scratch;
  PointsTo points_to;
  Map returned, visited, unpinned;
  /* What may hold an address as a long: an origin with a field or null, or a parameter with null. */
  Map carriers;
  bool has_new_carrier;
  LIST(Pin) pins;
  LIST(Leak) leaks;
} Search;

static bool holds(Type *type, bool (*is_wanted)(Type *)) {
  FieldList fields = type->kind == TYPE_STRUCT ? type_fields(type) : (FieldList){0};
  FOR_EACH (field, fields)
    if (holds(field->type, is_wanted)) return true;
  return is_wanted(type);
}

static bool is_raw_address(Type *type) {
  return type->kind == TYPE_POINTER || type_is_native_integer(type);
}

static bool carries_in_field(const Search *search, const Origin *origin, Type *type) {
  FieldList fields = type->kind == TYPE_STRUCT ? type_fields(type) : (FieldList){0};
  FOR_EACH (field, fields)
    if (map_get_pair(&search->carriers, origin, field) || carries_in_field(search, origin, field->type)) return true;
  return false;
}

/* A pointer into unmanaged memory also stands for all that has ever been pointed to. */
static bool is_unknown(PlaceSet places) {
  FOR_EACH (place, places)
    if (place->origin->kind == ORIGIN_ADDRESS) return true;
  return false;
}

static bool has_carrier(const Search *search, PlaceSet places, Type *type) {
  FOR_EACH (place, places) {
    if (map_get_pair(&search->carriers, place->origin, place->field) || carries_in_field(search, place->origin, type))
      return !is_unknown(places);
  }
  return false;
}

static bool is_long(Type *type) {
  return type_is_integer(type) && type_scalar_size(type) == 8;
}

typedef struct {
  Map seen;
  bool only_users; /* it does not count where a library turns an address into a number */
} Trace;

static bool is_in_library(const Instruction *instruction) {
  return instruction->via || instruction->block->function->is_library;
}

static bool counts(const Trace *trace, const Instruction *source) {
  return !trace->only_users || !is_in_library(source);
}

/* Whether a long, or one in a struct, is computed from a block's address or a pointer. */
static bool is_address_number(Search *search, const Frame *frame, Trace *trace, const Instruction *value) {
  if (!frame || !holds(value->type, is_long) || !map_add_pair(search->scratch, &trace->seen, value, frame))
    return false;
  if (value->op == OP_PARAMETER) return map_get_pair(&search->carriers, value, NULL);
  if (value->op == OP_LOAD) return has_carrier(search, frame->values[OPERAND(value, 0)->id], value->type);
  if (value->op == OP_CALL) {
    const Frame *callee = points_to_callee(&search->points_to, frame, value);
    FOR_EACH_BLOCK (block, value->callee)
      if (block->last->op == OP_RETURN && is_address_number(search, callee, trace, OPERAND(block->last, 0)))
        return true;
  }
  if (value->op == OP_CONVERT || value->op == OP_ADD || value->op == OP_PHI || value->op == OP_SELECT) {
    FOR_EACH (operand, value->operands)
      if (type_is_address(operand->type) ? counts(trace, value) : is_address_number(search, frame, trace, operand))
        return true;
  }
  return instruction_is_intrinsic(value, INTRINSIC_ALLOCATE_UNMANAGED) && counts(trace, value);
}

/* .NET passes on what it is given, and keeps to itself the addresses that it takes. */
static bool is_passed_on(Search *search, const Frame *frame, const Instruction *user, const Instruction *value) {
  return is_address_number(search, frame, &(Trace){.only_users = is_in_library(user)}, value);
}

static void add_carrier(Search *search, const void *holder, const Field *field) {
  search->has_new_carrier |= map_add_pair(search->scratch, &search->carriers, holder, field);
}

static void note_arguments(Search *search, const Frame *frame, const Instruction *call) {
  FOR_EACH (argument, call->operands) {
    if (argument_index < call->callee->parameters.count && is_passed_on(search, frame, call, argument))
      add_carrier(search, call->callee->parameters.items[argument_index], NULL);
  }
}

static bool reaches_host(const Search *search, PlaceSet targets) {
  FOR_EACH (target, targets) {
    const Origin *origin = target->origin;
    if (origin->kind != ORIGIN_KERNEL || map_get_pair(&search->returned, origin->instruction, NULL))
      return !is_unknown(targets);
  }
  return false;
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

static void note_store(Search *search, const Frame *frame, const Instruction *store, const Position *position) {
  const Instruction *value = OPERAND(store, 1);
  PlaceSet targets = frame->values[OPERAND(store, 0)->id];
  bool is_number = is_address_number(search, frame, &(Trace){0}, value);
  if (!is_number && (instruction_is_zero(value) || !holds(value->type, is_raw_address))) return;
  if (reaches_host(search, targets)) {
    LIST_PUSH(search->scratch, search->leaks, ((Leak){frame->function, position, value->type}));
    return;
  }
  if (!is_number || is_unknown(targets) || !is_passed_on(search, frame, store, value)) return;
  FOR_EACH (target, targets)
    if (target->origin->kind == ORIGIN_KERNEL) add_carrier(search, target->origin, target->field);
}

static void visit_frame(Search *search, const Frame *frame, const Position *position) {
  if (!frame || !map_add_pair(search->scratch, &search->visited, frame, NULL)) return;
  FOR_EACH_IN_FUNCTION (instruction, frame->function) {
    const Position *here = instruction->position ? instruction->position : position;
    note_pins(search, frame, instruction, here);
    if (instruction->op == OP_CALL) note_arguments(search, frame, instruction);
    if (instruction_is_call(instruction))
      visit_frame(search, points_to_callee(&search->points_to, frame, instruction), here);
    if (instruction->op == OP_STORE) note_store(search, frame, instruction, here);
  }
}

void unmanaged_report(Arena *scratch, const EntryPoint *entry, const MemoryUse *use) {
  FunctionList functions = call_graph_from(scratch, entry->function);
  if (!functions_have_intrinsic(functions, INTRINSIC_PIN) &&
      !functions_have_intrinsic(functions, INTRINSIC_ALLOCATE_UNMANAGED))
    return;
  Search search = {.scratch = scratch, .points_to = points_to_solve(scratch, entry->function)};
  OriginList returned = escapes_to_host(scratch, use);
  FOR_EACH (origin, returned) map_add_pair(scratch, &search.returned, origin->instruction, NULL);
  do {
    search.has_new_carrier = false;
    search.visited = (Map){0};
    search.pins.count = search.leaks.count = 0;
    visit_frame(&search, search.points_to.kernel, entry->function->position);
  } while (search.has_new_carrier);
  FOR_EACH (leak, search.leaks)
    report_in(leak.function, leak.position, DIAGNOSTIC_CONSTRUCT,
              "this '%s' may give the host the address of unmanaged or pinned memory, which ends with the launch",
              type_display_name(leak.type));
  FOR_EACH (pin, search.pins)
    if (!map_get_pair(&search.unpinned, pin.origin, NULL))
      report_in(pin.function, pin.position, DIAGNOSTIC_CONSTRUCT,
                "this is the address of a '%s' that the kernel made and pinned, and whose GCHandle it never frees",
                type_display_name(pin.origin->instruction->type));
}
