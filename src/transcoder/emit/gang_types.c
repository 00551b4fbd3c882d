#include "emit/gang_types.h"

#include "emit/records.h"
#include "types/types.h"

static const char *state_name(Unit *unit, Type *state) {
  void **name = unit_memo(unit, MEMO_TYPE_NAME, state);
  if (*name) return *name;
  *name = (void *)names_global(&unit->names, state->name);
  Text members = {.arena = unit->arena};
  Map scope = {0};
  FOR_EACH (field, state->fields) {
    const char *type = cpp_type(unit, field->type), *member = names_local(&unit->names, &scope, field->name);
    *unit_memo(unit, MEMO_MEMBER, field) = (void *)member;
    text_print(&members, "  %s %s;\n", type, member);
  }
  text_print(&unit->data, "struct %s {\n%s};\n", (const char *)*name, text_string(&members));
  return *name;
}

const char *gang_type_name(Unit *unit, Type *type) {
  switch (type->kind) {
  case TYPE_VARYING:
    return type_is_mask(type) ? "simd::Mask"
                              : text_format(unit->arena, "simd::Varying<%s>", cpp_type(unit, type->element));
  case TYPE_RECORD: return record_of(unit, type->element)->name;
  case TYPE_GANG_STATE: return state_name(unit, type);
  default:
    return text_format(unit->arena, "simd::%s<%s, %d>", type->kind == TYPE_SEPARATE ? "Separate" : "Interleaved",
                       cpp_type(unit, type->element), type->rank);
  }
}

const char *gang_state_member(Unit *unit, const Field *field) {
  state_name(unit, field->owner);
  return *unit_memo(unit, MEMO_MEMBER, field);
}
