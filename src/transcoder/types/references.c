/* references.c: the members that the tokens of IL refer to (ECMA-335 II.22.25 and II.22.29). */
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"
#include "types/universe.h"

enum { FIELD_SIGNATURE_TAG = 6 };

static Method *array_method(const Scope *scope, Type *array, const char *name, Cursor blob) {
  Signature signature = signature_read_method(scope, blob);
  /* ECMA-335 II.14.2 */
  if (!signature.has_this || signature.parameters.count < array->rank + text_equal(name, "Set"))
    cursor_fail(&blob, "a method of an array has too few parameters");
  return method_of_array(array, name, signature);
}

/* Both signatures are read with their generic parameters left open, so that M(T) and M(int) stay apart. */
static Token find_by_signature(Type *owner, const char *name, const Signature *wanted) {
  TokenList tokens = type_methods_named(owner, name);
  FOR_EACH (token, tokens) {
    const Metadata *metadata = owner->assembly->metadata;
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
  Cursor blob = metadata_blob(metadata, token, METHOD_SPECIFICATION_ARGUMENTS);
  TypeList arguments = signature_read_list(scope, blob);
  if (arguments.count != generic->signature.generic_count)
    cursor_fail(&blob, "a method has the wrong number of type arguments");
  return method_with_arguments(generic, arguments);
}

Field *member_resolve_field(const Scope *scope, Token token) {
  const Metadata *metadata = scope->assembly->metadata;
  if (!member_is_field(scope->assembly, token)) cursor_fail(&metadata->root, "a token is not a field");
  if (TOKEN_TABLE(token) == TABLE_MEMBER_REFERENCE)
    return type_find_field(reference_parent(scope, token), metadata_string(metadata, token, MEMBER_REFERENCE_NAME));
  Type *owner = type_definition(scope->assembly, metadata_list_owner(metadata, TABLE_TYPE, TYPE_FIELDS, token));
  const char *name = metadata_string(metadata, token, FIELD_NAME);
  return owner->assembly == scope->assembly ? type_field_at(owner, token) : type_find_field(owner, name);
}

bool member_is_field(const Assembly *assembly, Token token) {
  if (TOKEN_TABLE(token) != TABLE_MEMBER_REFERENCE) return TOKEN_TABLE(token) == TABLE_FIELD;
  Cursor blob = metadata_blob(assembly->metadata, token, MEMBER_REFERENCE_SIGNATURE);
  return cursor_peek(&blob) == FIELD_SIGNATURE_TAG;
}

static Token without_type_arguments(const Scope *scope, Token token) {
  return TOKEN_TABLE(token) == TABLE_METHOD_SPECIFICATION
             ? metadata_cell(scope->assembly->metadata, token, METHOD_SPECIFICATION_METHOD)
             : token;
}

bool member_is_of_replaced_type(const Scope *scope, Token token) {
  token = without_type_arguments(scope, token);
  /* An assembly lacks none of its own members otherwise. */
  if (TOKEN_TABLE(token) != TABLE_MEMBER_REFERENCE) return scope->assembly->is_library;
  return reference_parent(scope, token)->assembly == scope->assembly->universe->kernel_library;
}

const char *member_describe(const Scope *scope, Token token) {
  token = without_type_arguments(scope, token);
  const char *name = assembly_row_name(scope->assembly, token);
  if (TOKEN_TABLE(token) != TABLE_MEMBER_REFERENCE) return name;
  return text_format(scope->assembly->universe->arena, "%s of %s", name,
                     type_display_name(reference_parent(scope, token)));
}
