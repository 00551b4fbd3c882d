#include "types/text_effects.h"

#include "types/attributes.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

#include <string.h>

/* The compiler's own statics are caches and literals, and a culture is only of use on the host. */
static bool may_change(const Field *field) {
  if (field->owner->assembly->is_library || field->owner->name[0] == '<') return false;
  Type *type = field->type;
  bool is_fixed = !type_layout(type)->has_pointers || type == type->universe->string ||
                  type_is(type, "System.Globalization.CultureInfo");
  return !is_fixed || !(field->flags & FIELD_FLAG_READ_ONLY);
}

static bool method_has_effects(Arena *scratch, Map *seen, Method *method) {
  if (method->owner->assembly->is_library) return type_is(method->owner, "System.Console");
  /* By token, since generics may expand without end. */
  const uintptr_t key[] = {(uintptr_t)method->owner->assembly, method->token};
  void **visited = map_place(scratch, seen, key, sizeof key);
  if (*visited || !method->token || !method_address(method)) return false;
  *visited = method;
  Scope scope = method_scope(method);
  IlBody body = il_read(scratch, &scope.assembly->image, method_address(method));
  bool may_change_this =
      method->signature.has_this && type_is_value(method->owner) && !text_equal(method->name, ".ctor");
  FOR_EACH (il, body.instructions) {
    if (il_group(il.operation) == IL_GROUP_STATIC) {
      const Field *field = member_resolve_field(&scope, (Token)il.operand);
      if (field && may_change(field)) return true;
    } else if (il.operation == IL_STORE_FIELD && may_change_this) {
      const Field *field = member_resolve_field(&scope, (Token)il.operand);
      if (field && field->owner == method->owner) return true;
    } else if (il_group(il.operation) == IL_GROUP_METHOD) {
      Method *callee = member_resolve_method(&scope, (Token)il.operand);
      if (callee && method_has_effects(scratch, seen, callee)) return true;
    }
  }
  return false;
}

static bool text_has_effects(Arena *scratch, Map *seen, Type *type) {
  if (type->kind != TYPE_STRUCT || !map_add_pair(scratch, seen, type, NULL)) return false;
  TokenRange tokens = type->assembly->is_library ? (TokenRange){0} : type_method_tokens(type);
  for (Token token = tokens.first; token < tokens.end; token++) {
    /* An explicit implementation has its interface before the name. */
    const char *name = metadata_string(type->assembly->metadata, token, METHOD_NAME);
    if ((strstr(name, "ToString") || strstr(name, "TryFormat")) &&
        method_has_effects(scratch, seen, method_instance(type, token, (TypeList){0})))
      return true;
  }
  FieldList fields = type_fields(type);
  FOR_EACH (field, fields)
    if (text_has_effects(scratch, seen, field->type)) return true;
  return false;
}

bool type_text_has_effects(Type *type) {
  Arena *scratch = arena_open_scratch(type->universe->arena);
  bool has_effects = text_has_effects(scratch, &(Map){0}, type);
  arena_close_scratch(scratch);
  return has_effects;
}

bool method_defers_text(const Method *method) {
  const Type *owner = method->owner;
  return owner->token && owner->assembly == owner->universe->kernel_library &&
         attributes_has(owner->assembly, owner->token, KERNEL_LIBRARY ".DeferredAttribute");
}

bool field_is_message(const Field *field) {
  /* Libraries often pass a message where the constructor takes the parameter's name. */
  return (type_is(field->owner, "System.Exception") && text_equal(field->name, "_message")) ||
         (type_is(field->owner, "System.ArgumentException") && text_equal(field->name, "_paramName"));
}
