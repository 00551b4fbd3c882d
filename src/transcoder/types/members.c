#include "types/members.h"

#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/signatures.h"
#include "types/types.h"
#include "types/universe.h"

#include <string.h>

static TokenRange field_tokens(const Type *type) {
  return type->token ? metadata_list(type->assembly->metadata, type->token, TYPE_FIELDS) : (TokenRange){0};
}

static void load_fields(Type *type) {
  if (type->has_fields) return;
  type->has_fields = true;
  Arena *arena = type->universe->arena;
  if (type_is_box(type)) {
    Field *value = NEW(arena, Field);
    *value = (Field){.owner = type, .name = "value", .type = type->element};
    LIST_PUSH(arena, type->fields, value);
  }
  if (!type->token) return;
  const Metadata *metadata = type->assembly->metadata;
  Scope scope = type_scope(type);
  TokenRange tokens = field_tokens(type);
  type->field_rows = NEW_ARRAY(arena, Field *, tokens.end - tokens.first);
  for (Token token = tokens.first; token < tokens.end; token++) {
    uint32_t flags = metadata_cell(metadata, token, FIELD_FLAGS);
    if (flags & FIELD_FLAG_LITERAL) continue;
    Field *field = type->field_rows[token - tokens.first] = NEW(arena, Field);
    *field = (Field){.owner = type,
                     .token = token,
                     .flags = flags,
                     .name = metadata_string(metadata, token, FIELD_NAME),
                     .type = signature_read_field(&scope, metadata_blob(metadata, token, FIELD_SIGNATURE))};
    LIST_PUSH(arena, *(flags & MEMBER_FLAG_STATIC ? &type->static_fields : &type->fields), field);
  }
}

FieldList type_fields(Type *type) {
  load_fields(type);
  return type->fields;
}

FieldList type_static_fields(Type *type) {
  load_fields(type);
  return type->static_fields;
}

Field *type_field_at(Type *type, Token token) {
  load_fields(type);
  TokenRange tokens = field_tokens(type);
  return token >= tokens.first && token < tokens.end ? type->field_rows[token - tokens.first] : NULL;
}

Field *type_find_field(Type *type, const char *name) {
  for (; type; type = type_base(type)) {
    TokenList tokens = assembly_rows_named(type->assembly, field_tokens(type), name);
    FOR_EACH (token, tokens)
      if (type_field_at(type, token)) return type_field_at(type, token);
  }
  return NULL;
}

TokenRange type_method_tokens(const Type *type) {
  return type->token ? metadata_list(type->assembly->metadata, type->token, TYPE_METHODS) : (TokenRange){0};
}

TokenList type_methods_named(const Type *type, const char *name) {
  return assembly_rows_named(type->assembly, type_method_tokens(type), name);
}

Method *type_find_method(Type *type, const char *name, int parameter_count) {
  TokenList tokens = type_methods_named(type, name);
  FOR_EACH (token, tokens) {
    Method *method = method_instance(type, token, (TypeList){0});
    if (parameter_count < 0 || method->signature.parameters.count == parameter_count) return method;
  }
  return NULL;
}

static void list_parameters(Method *method) {
  Arena *arena = method->owner->universe->arena;
  if (method->signature.has_this)
    LIST_PUSH(arena, method->parameters,
              type_is_value(method->owner) ? type_reference_to(method->owner) : method->owner);
  FOR_EACH (parameter, method->signature.parameters) LIST_PUSH(arena, method->parameters, parameter);
}

Method *method_instance(Type *owner, Token token, TypeList arguments) {
  Universe *universe = owner->universe;
  /* An instance of any type interns a list of arguments. */
  Type *interned = type_instantiate(universe->object, arguments);
  const uintptr_t key[] = {(uintptr_t)owner, token, (uintptr_t)interned};
  void **place = map_place(universe->arena, &universe->methods, key, sizeof key);
  if (*place) return *place;
  if (++universe->method_count > MOST_METHOD_INSTANCES)
    diagnostics_fail(universe->diagnostics, DIAGNOSTIC_LIMIT, NULL, "the program has more than %d method instances",
                     MOST_METHOD_INSTANCES);
  const Metadata *metadata = owner->assembly->metadata;
  Method *method = NEW(universe->arena, Method);
  *method = (Method){.owner = owner, .token = token, .arguments = interned->arguments};
  method->flags = metadata_cell(metadata, token, METHOD_FLAGS);
  method->name = metadata_string(metadata, token, METHOD_NAME);
  Scope scope = method_scope(method);
  method->signature = signature_read_method(&scope, metadata_blob(metadata, token, METHOD_SIGNATURE));
  list_parameters(method);
  return *place = method;
}

Method *method_of_array(Type *array, const char *name, Signature signature) {
  Method *method = NEW(array->universe->arena, Method);
  *method = (Method){.owner = array, .name = name, .signature = signature};
  list_parameters(method);
  return method;
}

Method *method_with_arguments(const Method *method, TypeList arguments) {
  return method_instance(method->owner, method->token, arguments);
}

Scope method_scope(const Method *method) {
  return (Scope){method->owner->assembly, method->owner->arguments, method->arguments};
}

uint32_t method_address(const Method *method) {
  return metadata_cell(method->owner->assembly->metadata, method->token, METHOD_ADDRESS);
}

uint32_t method_code_flags(const Method *method) {
  return metadata_cell(method->owner->assembly->metadata, method->token, METHOD_CODE_FLAGS);
}

Token method_parameter_row(const Method *method, int index) {
  const Metadata *metadata = method->owner->assembly->metadata;
  uint32_t number = (uint32_t)index + !method->signature.has_this;
  TokenRange rows = metadata_list(metadata, method->token, METHOD_PARAMETERS);
  for (Token row = rows.first; number && row < rows.end; row++)
    if (metadata_cell(metadata, row, PARAMETER_NUMBER) == number) return row;
  return 0;
}

const char *method_parameter_name(const Method *method, int index) {
  if (method->signature.has_this && index == 0) return "this";
  Token row = method_parameter_row(method, index);
  return row ? metadata_string(method->owner->assembly->metadata, row, PARAMETER_NAME) : "argument";
}

bool type_is_closure(const Type *type) {
  /* As C#, Visual Basic and F# name them. */
  return text_starts_with(type->name, "<>c") || text_starts_with(type->name, "_Closure$__") || strchr(type->name, '@');
}

bool type_is_empty_closure(const Type *type) {
  return (text_starts_with(type->name, "<>c") && !text_starts_with(type->name, "<>c__DisplayClass")) ||
         text_equal(type->name, "_Closure$__") || text_starts_with(type->name, "_Closure$__`");
}

Cursor field_data(Field *field) {
  const Assembly *assembly = field->owner->assembly;
  TokenRange rows = metadata_find(assembly->metadata, TABLE_FIELD_DATA, FIELD_DATA_FIELD, field->token);
  Cursor bytes = image_at(&assembly->image, metadata_cell(assembly->metadata, rows.first, FIELD_DATA_ADDRESS));
  return cursor_take(&bytes, (size_t)type_layout(field->type)->size);
}

Field *field_place(Field *field) {
  return field->first_of_run ? field->first_of_run : field;
}

Method *type_find_overload(Type *type, const char *name, TypeList arguments, TypeList parameters) {
  TokenList tokens = type_methods_named(type, name);
  FOR_EACH (token, tokens) {
    Method *method = method_instance(type, token, arguments);
    if (type_lists_equal(method->parameters, parameters)) return method;
  }
  return NULL;
}
