/* layouts.c: code of the user's that can tell where a field lies. An object holds only some of its fields, and a struct
 * with references may have them in another order than in .NET. The distance between two fields of such a struct becomes
 * .NET's. Anything else that is known to leave a field for memory that .NET has elsewhere is refused. */
#include "passes/passes.h"

#include "analysis/field_runs.h"
#include "analysis/usage.h"
#include "ir/builder.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

/* A pointer that is stepped all through a long method must not cost the square of its length. */
enum { MOST_STEPS = 32 };

/* An address, as a distance from another. */
typedef struct {
  Instruction *base;
  int64_t offset;
  bool is_constant;
} Displacement;

/* The bytes around the start of a field that hold what they hold in .NET. */
typedef struct {
  int64_t start, end;
} FieldExtent;

static bool is_moved_field(const Instruction *address) {
  if (address->op != OP_FIELD) return false;
  Type *owner = address->field->owner;
  if (owner->kind == TYPE_STRUCT) return type_layout(owner)->differs_from_clr && !type_layout(owner)->repeat;
  return owner->token && !owner->assembly->is_library && !type_is_closure(owner);
}

static bool is_cast(const Instruction *address) {
  return address->op == OP_CONVERT && type_is_address(OPERAND(address, 0)->type);
}

/* Goes back to the nearest field that may lie elsewhere in .NET, or as far as it can. */
static Displacement displacement_of(Instruction *address) {
  Displacement found = {.base = address, .is_constant = true};
  for (int i = 0; i < MOST_STEPS && !is_moved_field(found.base); i++, found.base = OPERAND(found.base, 0)) {
    Instruction *step = found.base;
    if (step->op == OP_FIELD && step->field->owner->kind == TYPE_STRUCT) {
      found.offset += step->field->offset;
    } else if (step->op == OP_ADVANCE) {
      const Instruction *count = OPERAND(step, 1);
      found.is_constant &= count->op == OP_CONSTANT && count->integer == (int32_t)count->integer;
      if (found.is_constant) found.offset += count->integer * type_layout(step->type->element)->size;
    } else if (!is_cast(step)) {
      break;
    }
  }
  return found;
}

static FieldExtent extent_in_struct(const Field *field) {
  FieldExtent extent = {0, type_layout(field->type)->size};
  FieldList fields = type_fields(field->owner);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FOR_EACH (other, fields) {
      const Layout *layout = type_layout(other->type);
      int start = other->offset - field->offset, clr_start = other->clr_offset - field->clr_offset;
      bool agrees = other->type == field->type ? start / layout->size * layout->clr_size == clr_start
                                               : start == clr_start && !layout->differs_from_clr;
      bool follows = start >= extent.end && start < extent.end + layout->alignment;
      bool precedes = start + layout->size == extent.start;
      if (agrees && follows) extent.end = start + layout->size;
      if (agrees && precedes) extent.start = start;
      has_grown |= agrees && (follows || precedes);
    }
  }
  return extent;
}

/* .NET sorts the fields of a class that holds references, whatever it asks for. */
static bool keeps_declared_order(Type *class) {
  FieldList fields = type_fields(class);
  FOR_EACH (field, fields)
    if (type_layout(field->type)->has_references) return false;
  return class->flags & TYPE_FLAG_SEQUENTIAL;
}

/* Whether a Pack removes a gap that the device has. */
static bool is_packed_tighter(Type *class) {
  FieldList fields = type_fields(class);
  int end = 0;
  FOR_EACH (field, fields) {
    const Layout *layout = type_layout(field->type);
    int start = align_up(end, layout->access_alignment);
    if (align_up(end, type_packing(class) < layout->alignment ? type_packing(class) : layout->alignment) != start)
      return true;
    end = start + layout->size;
  }
  return false;
}

static FieldExtent extent_in_class(const Instruction *address) {
  const Field *field = address->field;
  bool mixes_types = keeps_declared_order(field->owner) && !is_packed_tighter(field->owner);
  FieldList run = field_run_from(address);
  int start = 0, end = 0, own = -1;
  FOR_EACH (other, run) {
    bool is_beside = mixes_types || other->type == field->type;
    if (!is_beside && own >= 0) break;
    int offset = align_up(end, type_layout(other->type)->access_alignment);
    end = offset + type_layout(other->type)->size;
    if (!is_beside) start = end;
    if (other == field) own = offset;
  }
  return own < 0 ? (FieldExtent){0, type_layout(field->type)->size} : (FieldExtent){start - own, end - own};
}

static Instruction *refuse(Instruction *user, const char *action, Type *type) {
  Builder builder = builder_before(user);
  Instruction *refusal =
      build_unsupported(&builder, user->type, DIAGNOSTIC_LAYOUT, "this %s '%s', which a kernel lays out differently",
                        action, type_display_name(type));
  refusal->via = NULL;
  return refusal;
}

/* A step that only the launch knows is taken on trust, unless .NET defines where it leads and the device differs. */
static Instruction *check_access(Instruction *user, Instruction *address, int64_t size) {
  Displacement place = displacement_of(address);
  if (!is_moved_field(place.base)) return NULL;
  Type *owner = place.base->field->owner;
  bool is_class = owner->kind == TYPE_CLASS;
  if (!place.is_constant)
    return is_class && keeps_declared_order(owner) && is_packed_tighter(owner) &&
                   place.base->field->type->kind != TYPE_STRUCT
               ? refuse(user, "steps through the fields of", owner)
               : NULL;
  if (place.offset >= 0 && place.offset + size <= type_layout(place.base->field->type)->size) return NULL;
  FieldExtent extent = is_class ? extent_in_class(place.base) : extent_in_struct(place.base->field);
  bool is_inside = place.offset >= extent.start && place.offset + size <= extent.end;
  return is_inside ? NULL : refuse(user, "steps from one field to another of", owner);
}

static bool stores_span_field(const Instruction *store, const char *name) {
  const Field *field = store->op == OP_STORE && OPERAND(store, 0)->op == OP_FIELD ? OPERAND(store, 0)->field : NULL;
  return field && text_equal(field->name, name) &&
         (type_is(field->owner, "System.Span`1") || type_is(field->owner, "System.ReadOnlySpan`1"));
}

/* An inlined constructor of a span stores its start, and then its length. */
static Instruction *check_span(Instruction *store) {
  const Instruction *next = store->next;
  while (next && next->op != OP_STORE) next = next->next;
  if (!next || !stores_span_field(next, "_length") || OPERAND(next, 1)->op != OP_CONSTANT) return NULL;
  Instruction *start = OPERAND(store, 1);
  return check_access(store, start, OPERAND(next, 1)->integer * type_layout(start->type->element)->size);
}

/* By .NET's offsets of structs' fields. Sets `moved` to a type on the way that the device lays out differently. */
static Displacement clr_displacement_of(Instruction *address, Type **moved) {
  Displacement found = {.base = address};
  for (;; found.base = OPERAND(found.base, 0)) {
    Instruction *step = found.base;
    if (type_is_address(step->type) && type_layout(step->type->element)->differs_from_clr) *moved = step->type->element;
    if (step->op == OP_FIELD && step->field->owner->kind == TYPE_STRUCT)
      found.offset += step->field->clr_offset;
    else if (!is_cast(step))
      return found;
  }
}

/* Each mention of an element or a field computes its address anew. */
static bool is_same_place(const Instruction *first, const Instruction *second) {
  if (instructions_are_same(first, second)) return true;
  if (first->op != second->op || first->field != second->field || first->type != second->type ||
      (first->op != OP_FIELD && first->op != OP_ELEMENT && first->op != OP_CONVERT && first->op != OP_STATIC))
    return false;
  FOR_EACH (operand, first->operands)
    if (!is_same_place(operand, OPERAND(second, operand_index))) return false;
  return true;
}

static Instruction *check_class_distance(Instruction *distance, Instruction *to, Instruction *from) {
  if (to->op != OP_FIELD || !is_moved_field(to) || from->op != OP_FIELD || to->field == from->field ||
      !type_derives_from(OPERAND(to, 0)->type, from->field->owner))
    return NULL;
  bool is_certain = to->field->type == from->field->type ||
                    (keeps_declared_order(to->field->owner) && !is_packed_tighter(to->field->owner));
  FieldList run = field_run_from(to);
  FOR_EACH (field, run)
    if (field == from->field && is_certain) return NULL;
  return refuse(distance, "measures between the fields of", to->field->owner);
}

static Instruction *check_distance(Instruction *distance) {
  if (distance->op != OP_SUBTRACT || !is_cast(OPERAND(distance, 0)) || !is_cast(OPERAND(distance, 1))) return NULL;
  Type *moved = NULL, *other = NULL;
  Displacement to = clr_displacement_of(OPERAND(distance, 0), &moved),
               from = clr_displacement_of(OPERAND(distance, 1), &other);
  Instruction *refusal = check_class_distance(distance, to.base, from.base);
  if (refusal || !moved || !other) return refusal;
  /* ClrBytes measures between whole values on the device, and converts the result. */
  const Method *caller = distance->via ? distance->via->method : NULL;
  const Layout *unit =
      caller && type_is(caller->owner, KERNEL_LIBRARY ".ClrBytes") ? type_layout(caller->arguments.items[0]) : NULL;
  int64_t bytes = to.offset - from.offset;
  Builder builder = builder_before(distance);
  if (is_same_place(to.base, from.base) && (!unit || bytes % unit->clr_size == 0))
    return build_constant(&builder, distance->type, unit ? bytes / unit->clr_size * unit->size : bytes);
  bool is_between_values = unit && !to.offset && !from.offset;
  return is_between_values ? NULL : refuse(distance, "measures between the parts of", moved);
}

/* .NET's own code, once inlined, takes such addresses for bytes only to compare them. */
static Instruction *check_cast(Instruction *cast) {
  if (!is_cast(cast) || !type_is_address(cast->type) || cast->via) return NULL;
  Type *from = OPERAND(cast, 0)->type->element, *to = cast->type->element;
  if (!type_layout(from)->differs_from_clr || type_layout(to)->has_references || to->kind == TYPE_VOID) return NULL;
  bool can_tell = from->kind == TYPE_STRUCT ? usage_of(cast) != USAGE_COMPARED : usage_of(cast) & USAGE_STEPS;
  return can_tell ? refuse(cast, "looks at the bytes of", from) : NULL;
}

static Instruction *check_use(Instruction *user) {
  if (stores_span_field(user, "_reference")) return check_span(user);
  if (user->op != OP_LOAD && user->op != OP_STORE) return user->op == OP_CONVERT ? check_cast(user) : NULL;
  return check_access(user, OPERAND(user, 0), type_layout(OPERAND(user, 0)->type->element)->size);
}

static bool replace_first(Function *function, Instruction *(*check)(Instruction *)) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    Instruction *replacement = check(instruction);
    if (!replacement) continue;
    instruction_replace(instruction, replacement);
    return true;
  }
  return false;
}

/* Distances come first, since the casts that only they need go with them. */
bool check_layouts(Function *function) {
  if (function->is_library) return false;
  function_find_users(function);
  return replace_first(function, check_distance) || replace_first(function, check_use);
}
