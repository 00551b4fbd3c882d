#include "types/signatures.h"

#include "types/types.h"
#include "types/universe.h"

enum {
  CALL_KIND_MASK = 0xF,
  CALL_VARIABLE = 5,
  CALL_GENERIC = 0x10,
  CALL_HAS_THIS = 0x20,
  MOST_RANK = 32,
  MOST_DEPTH = 200
};

static Type *read_type(const Scope *scope, Cursor *cursor, int depth);
static Signature read_method(const Scope *scope, Cursor *cursor, int depth);

static Type *resolve_reference(Assembly *assembly, Token token) {
  Universe *universe = assembly->universe;
  void **place = map_place(universe->arena, &assembly->resolved, &token, sizeof token);
  if (*place) return *place;
  const char *name = assembly_type_name(assembly, token), *home = assembly->name;
  while (TOKEN_TABLE(token) == TABLE_TYPE_REFERENCE && TOKEN_ROW(token))
    token = metadata_cell(assembly->metadata, token, TYPE_REFERENCE_SCOPE);
  if (TOKEN_TABLE(token) == TABLE_ASSEMBLY_REFERENCE)
    home = metadata_string(assembly->metadata, token, ASSEMBLY_REFERENCE_NAME);
  *place = assembly_find_type(universe_find(universe, home), name);
  if (!*place) *place = type_placeholder(universe, TYPE_MISSING, text_format(universe->arena, "%s, %s", name, home), 0);
  return *place;
}

static Type *resolve(const Scope *scope, Token token, int depth) {
  const Metadata *metadata = scope->assembly->metadata;
  if (TOKEN_TABLE(token) == TABLE_TYPE) return type_definition(scope->assembly, token);
  if (TOKEN_TABLE(token) == TABLE_TYPE_REFERENCE) return resolve_reference(scope->assembly, token);
  if (TOKEN_TABLE(token) != TABLE_TYPE_SPECIFICATION) cursor_fail(&metadata->root, "a token is not a type");
  Cursor blob = metadata_blob(metadata, token, SIGNATURE_BLOB);
  return read_type(scope, &blob, depth + 1);
}

static Token read_token(Cursor *cursor) {
  static const TableId tables[] = {TABLE_TYPE, TABLE_TYPE_REFERENCE, TABLE_TYPE_SPECIFICATION, TABLE_MODULE};
  uint32_t coded = cursor_compressed(cursor);
  return TOKEN(tables[coded & 3], TOKEN_ROW(coded >> 2));
}

/* Of a variable, a field or an element. */
static Type *read_stored_type(const Scope *scope, Cursor *cursor, int depth) {
  Type *type = read_type(scope, cursor, depth + 1);
  if (type->kind == TYPE_VOID) cursor_fail(cursor, "a signature has void in place of a type");
  return type;
}

static TypeList read_types(const Scope *scope, Cursor *cursor, uint32_t count, int depth) {
  TypeList types = {0};
  while (count--) LIST_PUSH(scope->assembly->universe->arena, types, read_stored_type(scope, cursor, depth));
  return types;
}

static Type *read_variable(const Scope *scope, Cursor *cursor, TypeList arguments, const char *prefix) {
  int number = (int)cursor_compressed(cursor);
  if (number < arguments.count) return arguments.items[number];
  return type_placeholder(scope->assembly->universe, TYPE_VARIABLE, prefix, number);
}

static Type *read_array(const Scope *scope, Cursor *cursor, int depth) {
  Type *element = read_stored_type(scope, cursor, depth);
  uint32_t rank = cursor_compressed(cursor);
  if (rank - 1 >= MOST_RANK) cursor_fail(cursor, "an array's rank is out of range");
  for (int sizes_then_bounds = 0; sizes_then_bounds < 2; sizes_then_bounds++)
    for (uint32_t count = cursor_compressed(cursor); count; count--) cursor_compressed(cursor);
  return type_array_of(element, (int)rank);
}

static Type *read_named(const Scope *scope, Cursor *cursor, bool has_arguments, int depth) {
  Type *type = resolve(scope, read_token(cursor), depth);
  if (has_arguments) type = type_instantiate(type, read_types(scope, cursor, cursor_compressed(cursor), depth));
  if (type->arguments.count != type->parameter_count)
    cursor_fail(cursor,
                text_format(type->universe->arena, "'%s' has the wrong number of type arguments", type->full_name));
  return type;
}

static Type *read_type(const Scope *scope, Cursor *cursor, int depth) {
  Universe *universe = scope->assembly->universe;
  if (depth > MOST_DEPTH) cursor_fail(cursor, "a signature is nested too deeply");
  uint8_t element = cursor_byte(cursor);
  if (element < COUNT_OF(universe->elements) && universe->elements[element]) return universe->elements[element];
  switch (element) {
  case ELEMENT_POINTER: return type_pointer_to(read_type(scope, cursor, depth + 1));
  case ELEMENT_REFERENCE: return type_reference_to(read_type(scope, cursor, depth + 1));
  case ELEMENT_VECTOR: return type_array_of(read_stored_type(scope, cursor, depth), 1);
  case ELEMENT_ARRAY: return read_array(scope, cursor, depth);
  case ELEMENT_STRUCT:
  case ELEMENT_CLASS: return read_named(scope, cursor, false, depth);
  case ELEMENT_INSTANCE: cursor_byte(cursor); return read_named(scope, cursor, true, depth);
  case ELEMENT_TYPE_VARIABLE: return read_variable(scope, cursor, scope->type_arguments, "T");
  case ELEMENT_METHOD_VARIABLE: return read_variable(scope, cursor, scope->method_arguments, "TMethod");
  case ELEMENT_FUNCTION: read_method(scope, cursor, depth + 1); return type_function_pointer(universe);
  case ELEMENT_REQUIRED_MODIFIER:
  case ELEMENT_OPTIONAL_MODIFIER: read_token(cursor); return read_type(scope, cursor, depth + 1);
  case ELEMENT_SENTINEL:
  case ELEMENT_PINNED: return read_type(scope, cursor, depth + 1);
  default: cursor_fail(cursor, "a signature has an unknown element");
  }
}

static Signature read_method(const Scope *scope, Cursor *cursor, int depth) {
  uint8_t call = cursor_byte(cursor);
  Signature signature = {.has_this = call & CALL_HAS_THIS,
                         .has_variable_arguments = (call & CALL_KIND_MASK) == CALL_VARIABLE};
  if (call & CALL_GENERIC) signature.generic_count = (int)cursor_compressed(cursor);
  uint32_t count = cursor_compressed(cursor);
  signature.result = read_type(scope, cursor, depth + 1);
  signature.parameters = read_types(scope, cursor, count, depth);
  return signature;
}

bool signature_is_type(Token token) {
  return TOKEN_TABLE(token) <= TABLE_TYPE || TOKEN_TABLE(token) == TABLE_TYPE_SPECIFICATION;
}

Type *signature_resolve_type(const Scope *scope, Token token) {
  return resolve(scope, token, 0);
}

Type *signature_read_field(const Scope *scope, Cursor blob) {
  cursor_byte(&blob);
  return read_stored_type(scope, &blob, 0);
}

Signature signature_read_method(const Scope *scope, Cursor blob) {
  return read_method(scope, &blob, 0);
}

TypeList signature_read_list(const Scope *scope, Cursor blob) {
  cursor_byte(&blob);
  return read_types(scope, &blob, cursor_compressed(&blob), 0);
}

bool signatures_equal(const Signature *first, const Signature *second) {
  return first->result == second->result && first->has_this == second->has_this &&
         first->generic_count == second->generic_count && type_lists_equal(first->parameters, second->parameters);
}
