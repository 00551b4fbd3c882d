#include "types/initialisers.h"

#include "types/members.h"

/* Literals are copied in by dup, ldtoken and a call of InitializeArray. */
enum { FILLING_INSTRUCTIONS = 3 };

static void read_initialiser(Type *owner) {
  Universe *universe = owner->universe;
  Method *initializer = type_find_method(owner, ".cctor", 0);
  if (!initializer) return;
  Scope scope = method_scope(initializer);
  IlBody body = il_read(universe->arena, &scope.assembly->image, method_address(initializer));
  const IlInstruction *end = body.instructions.items + body.instructions.count;
  for (const IlInstruction *il = body.instructions.items; il + 2 < end; il++) {
    if (il[0].operation != IL_CONSTANT || il[1].operation != IL_NEW_ARRAY) continue;
    bool has_values = il + 2 + FILLING_INSTRUCTIONS < end && il[3].operation == IL_TOKEN;
    const IlInstruction *store = il + 2 + (has_values ? FILLING_INSTRUCTIONS : 0);
    if (store->operation != IL_STORE_STATIC) continue;
    Field *field = member_resolve_field(&scope, (Token)store->operand);
    if (!field || field->owner != owner) continue;
    InitialArray **array = (InitialArray **)map_place_pair(universe->arena, &universe->initial_arrays, field, NULL);
    if (*array) continue;
    *array = NEW(universe->arena, InitialArray);
    **array = (InitialArray){il->operand, has_values};
  }
}

InitialArray field_initial_array(Field *field) {
  Universe *universe = field->owner->universe;
  if (map_add_pair(universe->arena, &universe->initial_arrays, field->owner, NULL)) read_initialiser(field->owner);
  const InitialArray *array = map_get_pair(&universe->initial_arrays, field, NULL);
  return array ? *array : (InitialArray){0};
}
