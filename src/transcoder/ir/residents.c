#include "ir/residents.h"

#include "types/types.h"

static bool is_resident_array(const Type *type) {
  return type_is(type, OUR_NAMESPACE ".ResidentArrayGeneric`1");
}

static bool is_view(const Type *type) {
  return type_is(type, OUR_NAMESPACE ".ResidentView`1") || type_is(type, OUR_NAMESPACE ".ResidentView2D`1") ||
         type_is(type, OUR_NAMESPACE ".ResidentView3D`1") || type_is(type, OUR_NAMESPACE ".ResidentRegion`1");
}

Instruction *resident_of(Instruction *load, const char *field) {
  Instruction *address = load->op == OP_LOAD ? OPERAND(load, 0) : load;
  bool is_resident = load->op == OP_LOAD && address->op == OP_FIELD && text_equal(address->field->name, field) &&
                     is_resident_array(address->field->owner);
  return is_resident ? instruction_strip_casts(OPERAND(address, 0)) : NULL;
}

static bool is_made_of_resident_data(const Instruction *place) {
  FOR_EACH (user, place->users) {
    if (user->op == OP_LOAD || (user->op == OP_FIELD && is_made_of_resident_data(user))) continue;
    if (user->op != OP_STORE || OPERAND(user, 0) != place) return false;
    Instruction *part = OPERAND(user, 1);
    if (part->type->kind == TYPE_INT32 || instruction_is_zero(part)) continue;
    if (type_is_span(part->type) || !is_resident_data(part)) return false;
  }
  return true;
}

bool is_resident_data(Instruction *value) {
  for (value = instruction_strip_casts(value); value->op == OP_ADVANCE;)
    value = instruction_strip_casts(OPERAND(value, 0));
  if (is_view(value->type)) return true;
  bool is_local_span = value->op == OP_LOAD && type_is_span(value->type) && OPERAND(value, 0)->op == OP_SLOT;
  return is_local_span ? OPERAND(value, 0)->users.count && is_made_of_resident_data(OPERAND(value, 0))
                       : resident_of(value, "data") != NULL;
}

Instruction *view_of(Instruction *extract) {
  return extract->op == OP_EXTRACT && is_view(extract->field->owner) ? OPERAND(extract, 0) : NULL;
}

bool method_is_of_view(const Method *method) {
  const Type *owner = method->owner;
  return is_view(owner) || is_resident_array(owner) || type_is(owner, OUR_NAMESPACE ".Bounds");
}
