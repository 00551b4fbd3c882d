#include "analysis/points_to.h"

#include "analysis/field_runs.h"
#include "analysis/host_classes.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

/* Beyond these it starts again with one frame for each function: less exact, but not exponential. */
enum { MOST_FRAMES = 4000, MOST_VALUES = 4000000, MOST_STEPS = 20000000 };
enum { LEAST_SHARED_COUNT = 32 };

typedef struct {
  Arena *arena;
  Program *program;
  Map frames, origins, places;
  Map large_sets; /* by the hash of their members */
  int frame_count, round;
  int64_t value_count, steps;
  PlaceSet buffer, added;
  bool changed, is_coarse, has_unmanaged_blocks;
  bool mixes_elements;      /* it passes an array off as one of elements that could not overlap its own */
  PlaceSet stored_in_host;  /* any two arguments may share an object, so they share this */
  PlaceSet exposed;         /* addresses that were turned into integers */
  PlaceSet stored_pointers; /* unmanaged ones, which may be read back as integers */
} Analysis;

bool place_is_host(const Place *place) {
  return place->origin->kind != ORIGIN_KERNEL;
}

bool place_is_made_outside_loops(const Place *place) {
  const Origin *origin = place->origin;
  return origin->kind == ORIGIN_KERNEL && origin->function && !origin->loop;
}

bool place_is_shared_memory(const Place *place) {
  const Instruction *origin = place->origin->instruction;
  return origin && origin->op == OP_SHARED_ALLOCATE;
}

bool places_may_overlap(const Place *first, const Place *second) {
  if (first->field || second->field) return first->field == second->field;
  return !first->element || !second->element || elements_may_overlap(first->element, second->element);
}

void place_cover_add(Arena *arena, PlaceCover *cover, const Place *place) {
  if (!place_is_host(place))
    map_add_pair(arena, &cover->parts, place, place);
  else if (map_add_pair(arena, &cover->parts, place->field, place->element) && !place->field)
    LIST_PUSH(arena, cover->data, place);
}

bool place_cover_overlaps(const PlaceCover *cover, const Place *place) {
  if (!place_is_host(place)) return map_get_pair(&cover->parts, place, place);
  if (map_get_pair(&cover->parts, place->field, place->element)) return true;
  FOR_EACH (other, cover->data)
    if (places_may_overlap(place, other)) return true;
  return false;
}

/* The same in any order. */
static uint64_t hash_of(PlaceSet set) {
  uint64_t hash = 0;
  FOR_EACH (place, set) {
    uint64_t bits = (uintptr_t)place * 0x9E3779B97F4A7C15U;
    hash += bits ^ bits >> 29;
  }
  return hash;
}

static bool are_all_marked(PlaceSet set, int64_t mark) {
  FOR_EACH (place, set)
    if (place->mark != mark) return false;
  return true;
}

/* In a large program thousands of values have the same large set, so they share one list. Sets only grow at their
 * ends, and one that shares has no room to spare, so it copies before it grows. */
static void add_all(Analysis *analysis, PlaceSet *set, PlaceSet more) {
  if (!more.count || (more.items == set->items && more.count <= set->count)) return;
  int64_t mark = analysis->steps += set->count + more.count;
  FOR_EACH (member, *set) member->mark = mark;
  PlaceSet *added = &analysis->added;
  added->count = 0;
  FOR_EACH (place, more) {
    if (place->mark != mark) LIST_PUSH(analysis->arena, *added, place);
    place->mark = mark;
  }
  if (!added->count) return;
  analysis->changed = true;
  int count = set->count + added->count;
  PlaceSet **known = NULL;
  if (count >= LEAST_SHARED_COUNT) {
    uint64_t hash = hash_of(*set) + hash_of(*added);
    known = (PlaceSet **)map_place(analysis->arena, &analysis->large_sets, &hash, sizeof hash);
  }
  if (known && *known && (*known)->count == count && are_all_marked(**known, mark)) {
    *set = **known;
    return;
  }
  FOR_EACH (place, *added) LIST_PUSH(analysis->arena, *set, place);
  if (known) *(*known = NEW(analysis->arena, PlaceSet)) = (PlaceSet){set->items, count, count};
}

static void add_place(Analysis *analysis, PlaceSet *set, Place *place) {
  add_all(analysis, set, (PlaceSet){&place, 1, 1});
}

static Place *place_in(Analysis *analysis, const Origin *origin, Field *field, Type *element) {
  if (field) field = field_place(field);
  Place **place =
      (Place **)map_place_pair(analysis->arena, &analysis->places, origin, field ? (void *)field : (void *)element);
  if (!*place) {
    *place = NEW(analysis->arena, Place);
    **place = (Place){.origin = origin, .field = field, .element = element};
    LIST_PUSH(analysis->arena, ((Origin *)origin)->places, *place);
  }
  return *place;
}

static const Origin *origin_of(Analysis *analysis, OriginKind kind, const Frame *frame, Instruction *instruction) {
  const void *key = kind == ORIGIN_STATIC ? (void *)instruction->field : (void *)instruction;
  /* Literals never change, and code that makes text has thousands. */
  if (kind == ORIGIN_KERNEL && instruction->op == OP_STRING) key = instruction->type;
  Origin **origin = (Origin **)map_place_pair(analysis->arena, &analysis->origins, frame, key);
  if (!*origin) {
    *origin = NEW(analysis->arena, Origin);
    **origin = (Origin){kind, instruction, frame ? frame->function : NULL, frame ? frame->loop : NULL, {0}};
  }
  return *origin;
}

static Place *whole(Analysis *analysis, const Origin *origin) {
  return place_in(analysis, origin, NULL, NULL);
}

static PlaceSet value_of(Analysis *analysis, Frame *frame, Instruction *value) {
  PlaceSet *set = &frame->values[value->id];
  if (set->count) return *set;
  if (value->op == OP_STATIC)
    add_place(analysis, set, place_in(analysis, origin_of(analysis, ORIGIN_STATIC, NULL, value), value->field, NULL));
  if (value->op == OP_SLOT) add_place(analysis, set, whole(analysis, origin_of(analysis, ORIGIN_KERNEL, frame, value)));
  if (value->op == OP_STRING || value->op == OP_SINGLETON)
    add_place(analysis, set, whole(analysis, origin_of(analysis, ORIGIN_KERNEL, NULL, value)));
  return *set;
}

/* .NET's collections start with a shared array of no elements, through which nothing can reach the host. */
static bool is_empty_array(const Origin *origin) {
  const Field *field = origin->kind == ORIGIN_STATIC ? origin->instruction->field : NULL;
  return field && field->owner->assembly->is_library &&
         (text_equal(field->name, "s_emptyArray") || type_is(field->owner, "System.Array+EmptyArray`1"));
}

static void load_from(Analysis *analysis, PlaceSet *result, PlaceSet addresses) {
  bool reads_host = false;
  analysis->buffer.count = 0;
  FOR_EACH (place, addresses) {
    if (place_is_host(place)) LIST_PUSH(analysis->arena, analysis->buffer, whole(analysis, place->origin));
    reads_host |= place_is_host(place) && !is_empty_array(place->origin);
  }
  add_all(analysis, result, analysis->buffer);
  if (reads_host) add_all(analysis, result, analysis->stored_in_host);
  FOR_EACH (place, addresses)
    if (!place_is_host(place)) add_all(analysis, result, place->contents);
}

static bool can_hold_address(const Type *type) {
  return type_is_integer(type) && type_scalar_size(type) == 8;
}

/* Where a pointer that is made of an integer may lead. */
static void add_numbered_places(Analysis *analysis, PlaceSet *result) {
  add_all(analysis, result, analysis->exposed);
  add_all(analysis, result, analysis->stored_pointers);
  add_place(analysis, result, whole(analysis, origin_of(analysis, ORIGIN_ADDRESS, NULL, NULL)));
}

static void load(Analysis *analysis, Frame *frame, const Instruction *instruction) {
  PlaceSet *result = &frame->values[instruction->id], addresses = value_of(analysis, frame, OPERAND(instruction, 0));
  if (type_layout(instruction->type)->has_pointers) load_from(analysis, result, addresses);
  if (instruction->type->kind != TYPE_POINTER && !type_layout(instruction->type)->is_explicit) return;
  FOR_EACH (place, addresses)
    if (place->holds_numbers && type_layout(instruction->type)->has_pointers) add_numbered_places(analysis, result);
}

static void store(Analysis *analysis, Frame *frame, const Instruction *instruction) {
  Type *type = OPERAND(instruction, 1)->type;
  PlaceSet addresses = value_of(analysis, frame, OPERAND(instruction, 0)),
           values = value_of(analysis, frame, OPERAND(instruction, 1));
  if (type->kind == TYPE_POINTER) add_all(analysis, &analysis->stored_pointers, values);
  bool has_host_target = false;
  FOR_EACH (target, addresses) {
    if (type_layout(type)->has_pointers && !(place_is_host(target) && has_host_target))
      add_all(analysis, place_is_host(target) ? &analysis->stored_in_host : &target->contents, values);
    has_host_target |= place_is_host(target);
    if (target->holds_numbers || !can_hold_address(type)) continue;
    target->holds_numbers = analysis->changed = true;
  }
}

/* Adds each field that a pointer of this type leads to, as a part of each place. */
static void add_fields(Analysis *analysis, PlaceSet *places, Type *type, Map *seen) {
  while (type && type->element) type = type->element;
  if (!type || !type_layout(type)->has_pointers || !map_add_pair(analysis->arena, seen, type, NULL)) return;
  FieldList fields = type_fields(type);
  FOR_EACH (field, fields) {
    if (type->kind == TYPE_CLASS && !program_uses_field(analysis->program, field)) continue;
    for (int i = type->kind == TYPE_CLASS ? places->count : 0; i-- > 0;)
      add_place(analysis, places, place_in(analysis, places->items[i]->origin, field, NULL));
    add_fields(analysis, places, field->type, seen);
  }
  if (type->kind == TYPE_CLASS) add_fields(analysis, places, type_base(type), seen);
}

static void call_native(Analysis *analysis, Frame *frame, const Instruction *native) {
  analysis->has_unmanaged_blocks |= instruction_is_intrinsic(native, INTRINSIC_ALLOCATE_UNMANAGED);
  PlaceSet *accessed = &frame->values[native->id];
  FOR_EACH (operand, native->operands) add_all(analysis, accessed, value_of(analysis, frame, operand));
  if (instruction_is_foreign(native)) { /* a user's function may follow pointers */
    Map seen = {0};
    FOR_EACH (operand, native->operands)
      if (operand->type != analysis->program->universe->string) add_fields(analysis, accessed, operand->type, &seen);
    load_from(analysis, accessed, *accessed);
  }
}

static Frame *new_frame(Analysis *analysis, Frame model) {
  analysis->frame_count++;
  analysis->value_count += model.function->id_limit;
  Frame *frame = NEW(analysis->arena, Frame);
  *frame = model;
  frame->values = NEW_ARRAY(analysis->arena, PlaceSet, model.function->id_limit);
  return frame;
}

static Frame *frame_for(Analysis *analysis, Frame *caller, const Instruction *call) {
  Frame **place = (Frame **)map_place_pair(analysis->arena, &analysis->frames, caller, call);
  if (*place) return *place;
  const Instruction *loop = call->flags & FLAG_DISTRIBUTED ? call : caller->loop;
  Frame **last = (Frame **)map_place_pair(analysis->arena, &analysis->frames, call->callee, loop);
  Frame *shared = caller;
  while (shared && (shared->function != call->callee || shared->loop != loop)) shared = shared->caller;
  if (!shared && analysis->is_coarse) shared = *last;
  if (!shared)
    return *place = *last = new_frame(analysis, (Frame){.function = call->callee, .caller = caller, .loop = loop});
  shared->is_shared = true;
  return *place = shared;
}

static bool is_too_costly(const Analysis *analysis) {
  return !analysis->is_coarse &&
         (analysis->frame_count > MOST_FRAMES || analysis->value_count > MOST_VALUES || analysis->steps > MOST_STEPS);
}

static void visit_frame(Analysis *analysis, Frame *frame);

static void visit_call(Analysis *analysis, Frame *frame, Instruction *call) {
  const int relevant = EFFECT_READS | EFFECT_WRITES | EFFECT_OUTPUT | EFFECT_ORDERED | EFFECT_HEAP | EFFECT_LOOP;
  /* A callee needs the thread to find a static, whose address it may return as a number. */
  bool has_pointers =
      type_layout(call->type)->has_pointers || (can_hold_address(call->type) && call->callee->effects & EFFECT_THREAD);
  FOR_EACH (operand, call->operands) has_pointers |= type_layout(operand->type)->has_pointers;
  if ((!(call->callee->effects & relevant) && !has_pointers) || is_too_costly(analysis)) return;
  Frame *callee = frame_for(analysis, frame, call);
  int first = instruction_first_argument(call);
  for (int i = first; i < call->operands.count; i++)
    add_all(analysis, &callee->values[call->callee->parameters.items[i - first]->id],
            value_of(analysis, frame, OPERAND(call, i)));
  visit_frame(analysis, callee);
  add_all(analysis, &frame->values[call->id], callee->result);
}

/* An address within a field or element stays in that place, whatever its type. */
static void select_part(Analysis *analysis, Frame *frame, Instruction *address) {
  PlaceSet bases = value_of(analysis, frame, OPERAND(address, 0));
  analysis->buffer.count = 0;
  FOR_EACH (base, bases) {
    if (address->op == OP_ELEMENT && is_empty_array(base->origin)) continue;
    Place *part = base;
    /* The box of a uint[] may be read as that of an int[], whose one field is another; likewise with delegates. */
    if (address->op == OP_FIELD && address->field->owner->kind == TYPE_CLASS &&
        (place_is_host(base) || !type_is_box_base(address->field->owner)))
      part = place_in(analysis, base->origin, address->field, NULL);
    if (address->op == OP_ELEMENT && place_is_host(base) && !analysis->mixes_elements)
      part = place_in(analysis, base->origin, NULL, address->type->element);
    LIST_PUSH(analysis->arena, analysis->buffer, part);
  }
  add_all(analysis, &frame->values[address->id], analysis->buffer);
}

/* What is cast to a class, or used as one, can only be an object of that class. */
static bool may_be_instance(Analysis *analysis, const Place *place, Type *type) {
  if (type->kind != TYPE_CLASS || type == type->universe->object) return true;
  if (place_is_host(place)) return host_may_pass(analysis->program, type);
  Type *exact = place->origin->instruction->type;
  /* The kernel library passes some of its objects off as others. */
  bool is_disguised = exact->assembly == exact->universe->kernel_library &&
                      (!exact->arguments.count || type->assembly == exact->assembly);
  return is_disguised || (exact->kind == TYPE_CLASS && type_is_assignable(exact, type));
}

static void convert(Analysis *analysis, Frame *frame, Instruction *conversion) {
  Instruction *source = OPERAND(conversion, 0);
  PlaceSet *result = &frame->values[conversion->id];
  if (source->type->kind == TYPE_ARRAY && !analysis->mixes_elements &&
      !elements_may_overlap(source->type->element, conversion->type->element))
    analysis->mixes_elements = analysis->changed = true;
  if (type_is_scalar(source->type) && type_is_address(conversion->type)) {
    add_numbered_places(analysis, result);
  } else if (!type_is_scalar(source->type)) {
    PlaceSet places = value_of(analysis, frame, source);
    analysis->buffer.count = 0;
    FOR_EACH (place, places)
      if (may_be_instance(analysis, place, conversion->type)) LIST_PUSH(analysis->arena, analysis->buffer, place);
    add_all(analysis, type_is_scalar(conversion->type) ? &analysis->exposed : result, analysis->buffer);
  }
}

static void visit_instruction(Analysis *analysis, Frame *frame, Instruction *instruction) {
  PlaceSet *result = instruction->op == OP_RETURN ? &frame->result : &frame->values[instruction->id];
  bool has_pointers = type_layout(instruction->type)->has_pointers;
  switch (instruction->op) {
  case OP_LOAD: load(analysis, frame, instruction); break;
  case OP_STORE: store(analysis, frame, instruction); break;
  case OP_NATIVE: call_native(analysis, frame, instruction); break;
  case OP_CALL:
  case OP_PARALLEL_FOR: visit_call(analysis, frame, instruction); break;
  case OP_NEW_OBJECT:
  case OP_NEW_ARRAY:
  case OP_STACK_ALLOCATE:
  case OP_SHARED_ALLOCATE:
    add_place(analysis, result, whole(analysis, origin_of(analysis, ORIGIN_KERNEL, frame, instruction)));
    break;
  case OP_FIELD:
  case OP_ELEMENT: select_part(analysis, frame, instruction); break;
  case OP_CONVERT: convert(analysis, frame, instruction); break;
  default:
    if (!has_pointers && instruction->op != OP_RETURN) break;
    FOR_EACH (operand, instruction->operands)
      if (type_layout(operand->type)->has_pointers) add_all(analysis, result, value_of(analysis, frame, operand));
  }
}

static void visit_frame(Analysis *analysis, Frame *frame) {
  if (frame->round == analysis->round) return;
  frame->round = analysis->round;
  FOR_EACH_IN_FUNCTION (instruction, frame->function) visit_instruction(analysis, frame, instruction);
}

static PointsTo solve(Arena *arena, Function *kernel, bool is_coarse) {
  Analysis analysis = {.arena = arena, .program = kernel->program, .is_coarse = is_coarse};
  Frame *frame = new_frame(&analysis, (Frame){.function = kernel});
  FOR_EACH (parameter, kernel->parameters)
    if (type_layout(parameter->type)->has_pointers)
      add_place(&analysis, &frame->values[parameter->id],
                whole(&analysis, origin_of(&analysis, ORIGIN_PARAMETER, NULL, parameter)));
  do {
    analysis.changed = false;
    analysis.round++;
    visit_frame(&analysis, frame);
    if (is_too_costly(&analysis)) return solve(arena, kernel, true);
  } while (analysis.changed);
  return (PointsTo){frame, analysis.frames, is_coarse, analysis.has_unmanaged_blocks};
}

PointsTo points_to_solve(Arena *arena, Function *kernel) {
  return solve(arena, kernel, false);
}

Frame *points_to_callee(const PointsTo *points_to, const Frame *caller, const Instruction *call) {
  return map_get_pair(&points_to->frames, caller, call);
}
