#include "types/members.h"

#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/signatures.h"
#include "types/types.h"

#include <string.h>

enum { FIELD_SIGNATURE_TAG = 6 };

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
  TokenRange tokens = metadata_list(metadata, type->token, TYPE_FIELDS);
  for (Token token = tokens.first; token < tokens.end; token++) {
    uint32_t flags = metadata_cell(metadata, token, FIELD_FLAGS);
    if (flags & FIELD_FLAG_LITERAL) continue;
    Field *field = NEW(arena, Field);
    *field = (Field){type,
                     token,
                     flags,
                     metadata_string(metadata, token, FIELD_NAME),
                     signature_read_field(&scope, metadata_blob(metadata, token, FIELD_SIGNATURE)),
                     0};
    LIST_PUSH(arena, *(flags & MEMBER_FLAG_STATIC ? &type->static_fields : &type->fields), field);
  }
}

FieldList type_fields(Type *type) {
  load_fields(type);
  return type->fields;
}

Field *type_find_field(Type *type, const char *name) {
  for (; type; type = type_base(type)) {
    load_fields(type);
    FOR_EACH (field, type->fields)
      if (text_equal(field->name, name)) return field;
    FOR_EACH (field, type->static_fields)
      if (text_equal(field->name, name)) return field;
  }
  return NULL;
}

TokenRange type_method_tokens(const Type *type) {
  return type->token ? metadata_list(type->assembly->metadata, type->token, TYPE_METHODS) : (TokenRange){0};
}

Method *type_find_method(Type *type, const char *name, int parameter_count) {
  TokenRange tokens = type_method_tokens(type);
  for (Token token = tokens.first; token < tokens.end; token++) {
    if (!text_equal(metadata_string(type->assembly->metadata, token, METHOD_NAME), name)) continue;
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
    diagnostics_fail(universe->diagnostics, DIAGNOSTIC_LIMIT, NULL, "kernels reach more than %d methods",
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
  return text_starts_with(type->name, "<>c");
}

const char *source_name(Arena *arena, const char *name) {
  if (text_equal(name, "<>4__this")) return "this";
  if (text_starts_with(name, "CS$<>8__locals")) return "outer";
  const char *local = strstr(name, ">g__");
  if (local) return text_copy(arena, local + 4, strcspn(local + 4, "|"));
  const char *start = name + strspn(name, "<");
  return start > name && *start != '>' ? text_copy(arena, start, strcspn(start, ">")) : name;
}

const char *method_display_name(const Method *method) {
  Text text = {.arena = method->owner->universe->arena};
  const char *owner = type_display_name(method->owner), *generated = strstr(owner, ".<>");
  text_add_bytes(&text, owner, generated ? (size_t)(generated - owner) : strlen(owner));
  if (text_equal(method->name, ".ctor")) return text_format(text.arena, "new %s", text_string(&text));
  text_print(&text, ".%s", source_name(text.arena, method->name));
  FOR_EACH (argument, method->arguments)
    text_print(&text, "%s%s", argument_index ? ", " : "<", type_display_name(argument));
  if (method->arguments.count) text_add(&text, ">");
  if (strstr(method->name, ">b__")) text_add(&text, " (lambda)");
  return text_string(&text);
}

static Method *array_method(const Scope *scope, Type *array, const char *name, Cursor blob) {
  Method *method = NEW(array->universe->arena, Method);
  *method = (Method){.owner = array, .name = name, .signature = signature_read_method(scope, blob)};
  /* ECMA-335 II.14.2 */
  if (!method->signature.has_this || method->signature.parameters.count < array->rank + text_equal(name, "Set"))
    cursor_fail(&blob, "a method of an array has too few parameters");
  list_parameters(method);
  return method;
}

/* Both signatures are read with their generic parameters left open, so that M(T) and M(int) stay apart. */
static Token find_by_signature(Type *owner, const char *name, const Signature *wanted) {
  TokenRange tokens = type_method_tokens(owner);
  for (Token token = tokens.first; token < tokens.end; token++) {
    const Metadata *metadata = owner->assembly->metadata;
    if (!text_equal(metadata_string(metadata, token, METHOD_NAME), name)) continue;
    Signature found =
        signature_read_method(&(Scope){.assembly = owner->assembly}, metadata_blob(metadata, token, METHOD_SIGNATURE));
    if (signatures_equal(&found, wanted)) return token;
  }
  return 0;
}

static Type *reference_parent(const Scope *scope, Token token) {
  Token parent = metadata_cell(scope->assembly->metadata, token, MEMBER_REFERENCE_PARENT);
  bool is_type = TOKEN_TABLE(parent) != TABLE_METHOD && TOKEN_TABLE(parent) != TABLE_MODULE_REFERENCE;
  return is_type ? signature_resolve_type(scope, parent) : scope->assembly->universe->nothing;
}

static Method *resolve_reference(const Scope *scope, Token token) {
  Assembly *assembly = scope->assembly;
  Type *owner = reference_parent(scope, token);
  const char *name = metadata_string(assembly->metadata, token, MEMBER_REFERENCE_NAME);
  Cursor blob = metadata_blob(assembly->metadata, token, MEMBER_REFERENCE_SIGNATURE);
  if (owner->kind == TYPE_ARRAY) return array_method(scope, owner, name, blob);
  const uintptr_t key[] = {(uintptr_t)owner, token};
  void **place = map_place(assembly->universe->arena, &assembly->resolved, key, sizeof key);
  if (*place) return *place;
  Signature wanted = signature_read_method(&(Scope){.assembly = assembly}, blob);
  for (; owner && !*place; owner = type_base(owner)) {
    Token found = find_by_signature(owner, name, &wanted);
    if (found) *place = method_instance(owner, found, (TypeList){0});
  }
  return *place;
}

Method *member_resolve_method(const Scope *scope, Token token) {
  const Metadata *metadata = scope->assembly->metadata;
  if (TOKEN_TABLE(token) == TABLE_MEMBER_REFERENCE) return resolve_reference(scope, token);
  if (TOKEN_TABLE(token) == TABLE_METHOD) {
    Type *owner = type_definition(scope->assembly, metadata_list_owner(metadata, TABLE_TYPE, TYPE_METHODS, token));
    if (owner->assembly == scope->assembly) return method_instance(owner, token, (TypeList){0});
    /* The kernel library has replaced the type. */
    Signature wanted =
        signature_read_method(&(Scope){.assembly = scope->assembly}, metadata_blob(metadata, token, METHOD_SIGNATURE));
    Token found = find_by_signature(owner, metadata_string(metadata, token, METHOD_NAME), &wanted);
    return found ? method_instance(owner, found, (TypeList){0}) : NULL;
  }
  if (TOKEN_TABLE(token) != TABLE_METHOD_SPECIFICATION) cursor_fail(&metadata->root, "a token is not a method");
  Method *generic = member_resolve_method(scope, metadata_cell(metadata, token, METHOD_SPECIFICATION_METHOD));
  if (!generic || !generic->token) return NULL;
  return method_with_arguments(
      generic, signature_read_list(scope, metadata_blob(metadata, token, METHOD_SPECIFICATION_ARGUMENTS)));
}

Field *member_resolve_field(const Scope *scope, Token token) {
  const Metadata *metadata = scope->assembly->metadata;
  if (!member_is_field(scope->assembly, token)) cursor_fail(&metadata->root, "a token is not a field");
  if (TOKEN_TABLE(token) == TABLE_MEMBER_REFERENCE)
    return type_find_field(reference_parent(scope, token), metadata_string(metadata, token, MEMBER_REFERENCE_NAME));
  Type *owner = type_definition(scope->assembly, metadata_list_owner(metadata, TABLE_TYPE, TYPE_FIELDS, token));
  return type_find_field(owner, metadata_string(metadata, token, FIELD_NAME));
}

bool member_is_field(const Assembly *assembly, Token token) {
  if (TOKEN_TABLE(token) != TABLE_MEMBER_REFERENCE) return TOKEN_TABLE(token) == TABLE_FIELD;
  Cursor blob = metadata_blob(assembly->metadata, token, MEMBER_REFERENCE_SIGNATURE);
  return cursor_peek(&blob) == FIELD_SIGNATURE_TAG;
}

const char *member_describe(const Scope *scope, Token token) {
  const Metadata *metadata = scope->assembly->metadata;
  if (TOKEN_TABLE(token) == TABLE_METHOD_SPECIFICATION)
    token = metadata_cell(metadata, token, METHOD_SPECIFICATION_METHOD);
  if (TOKEN_TABLE(token) != TABLE_MEMBER_REFERENCE)
    return metadata_string(metadata, token, TOKEN_TABLE(token) == TABLE_FIELD ? (int)FIELD_NAME : (int)METHOD_NAME);
  return text_format(scope->assembly->universe->arena, "%s of %s",
                     metadata_string(metadata, token, MEMBER_REFERENCE_NAME),
                     type_display_name(reference_parent(scope, token)));
}

Cursor field_data(Field *field) {
  const Assembly *assembly = field->owner->assembly;
  TokenRange rows = metadata_find(assembly->metadata, TABLE_FIELD_DATA, FIELD_DATA_FIELD, field->token);
  Cursor bytes = image_at(&assembly->image, metadata_cell(assembly->metadata, rows.first, FIELD_DATA_ADDRESS));
  return cursor_take(&bytes, (size_t)type_layout(field->type)->size);
}
