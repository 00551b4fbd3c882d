#include "types/initialisers.h"

#include "types/members.h"

/* Literals are copied in by dup, ldtoken and a call of InitializeArray. */
enum { FILLING_INSTRUCTIONS = 3 };

InitialArray field_initial_array(Field *field) {
  Method *initializer = type_find_method(field->owner, ".cctor", 0);
  if (!initializer) return (InitialArray){0};
  Scope scope = method_scope(initializer);
  IlBody body = il_read(scope.assembly->universe->arena, &scope.assembly->image, method_address(initializer));
  const IlInstruction *end = body.instructions.items + body.instructions.count;
  for (const IlInstruction *il = body.instructions.items; il + 2 < end; il++) {
    if (il[0].operation != IL_CONSTANT || il[1].operation != IL_NEW_ARRAY) continue;
    bool has_values = il + 2 + FILLING_INSTRUCTIONS < end && il[3].operation == IL_TOKEN;
    const IlInstruction *store = il + 2 + (has_values ? FILLING_INSTRUCTIONS : 0);
    if (store->operation == IL_STORE_STATIC && member_resolve_field(&scope, (Token)store->operand) == field)
      return (InitialArray){il->operand, has_values};
  }
  return (InitialArray){0};
}
