#include "types/spelling.h"

#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

#include <string.h>

/* ECMA-335 II.23.2 */
enum { SIGNATURE_GENERIC = 0x10, SIGNATURE_HAS_THIS = 0x20, MOST_NESTING = 200, MOST_DIMENSIONS = 32 };

typedef struct {
  Assembly *assembly;
  Text text;
  int depth;
} Speller;

static void add_type(Speller *speller, Cursor *blob);

static Speller new_speller(Assembly *assembly) {
  return (Speller){.assembly = assembly, .text.arena = assembly->universe->arena};
}

static void add_type_token(Speller *speller, Token token) {
  const Metadata *metadata = speller->assembly->metadata;
  if (TOKEN_TABLE(token) == TABLE_TYPE || TOKEN_TABLE(token) == TABLE_TYPE_REFERENCE) {
    text_add(&speller->text, assembly_type_name(speller->assembly, token));
  } else if (TOKEN_TABLE(token) == TABLE_TYPE_SPECIFICATION) {
    Cursor blob = metadata_blob(metadata, token, SIGNATURE_BLOB);
    add_type(speller, &blob);
  }
}

static void add_coded_type(Speller *speller, Cursor *blob) {
  uint32_t coded = cursor_compressed(blob), tag = coded & 3;
  TableId table = tag == 0 ? TABLE_TYPE : tag == 1 ? TABLE_TYPE_REFERENCE : TABLE_TYPE_SPECIFICATION;
  add_type_token(speller, TOKEN(table, TOKEN_ROW(coded >> 2)));
}

static void add_types(Speller *speller, Cursor *blob, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (i) text_add(&speller->text, ",");
    add_type(speller, blob);
  }
}

/* Reflection cannot tell List<T> inside List from its definition, so the arguments !0,!1... are left out. */
static void add_type_arguments(Speller *speller, Cursor *blob) {
  uint32_t count = cursor_compressed(blob), own = 0;
  Cursor after = *blob;
  while (own < count && cursor_byte(&after) == ELEMENT_TYPE_VARIABLE && cursor_compressed(&after) == own) own++;
  if (own == count) {
    *blob = after;
    return;
  }
  text_add(&speller->text, "[");
  add_types(speller, blob, count);
  text_add(&speller->text, "]");
}

static void add_dimensions(Speller *speller, Cursor *blob) {
  uint32_t rank = cursor_compressed(blob);
  if (rank > MOST_DIMENSIONS) cursor_fail(blob, "an array's rank is out of range");
  text_add(&speller->text, "[");
  for (uint32_t i = 1; i < rank; i++) text_add(&speller->text, ",");
  text_add(&speller->text, "]");
  for (uint32_t sizes = cursor_compressed(blob); sizes; sizes--) cursor_compressed(blob);
  for (uint32_t bounds = cursor_compressed(blob); bounds; bounds--) cursor_compressed(blob);
}

static void add_method_signature(Speller *speller, Cursor *blob) {
  uint8_t convention = cursor_byte(blob);
  uint32_t generic_count = convention & SIGNATURE_GENERIC ? cursor_compressed(blob) : 0;
  uint32_t parameter_count = cursor_compressed(blob);
  if (convention & SIGNATURE_HAS_THIS) text_add(&speller->text, "instance ");
  add_type(speller, blob);
  text_print(&speller->text, "`%u(", generic_count);
  add_types(speller, blob, parameter_count);
  text_add(&speller->text, ")");
}

static void add_element(Speller *speller, Cursor *blob, uint8_t element) {
  Text *text = &speller->text;
  switch (element) {
  case ELEMENT_POINTER:
  case ELEMENT_REFERENCE:
  case ELEMENT_VECTOR:
    add_type(speller, blob);
    text_add(text, element == ELEMENT_POINTER ? "*" : element == ELEMENT_REFERENCE ? "&" : "[]");
    break;
  case ELEMENT_ARRAY:
    add_type(speller, blob);
    add_dimensions(speller, blob);
    break;
  case ELEMENT_STRUCT:
  case ELEMENT_CLASS: add_coded_type(speller, blob); break;
  case ELEMENT_INSTANCE:
    add_type(speller, blob);
    add_type_arguments(speller, blob);
    break;
  case ELEMENT_TYPE_VARIABLE: text_print(text, "!%u", cursor_compressed(blob)); break;
  case ELEMENT_METHOD_VARIABLE: text_print(text, "!!%u", cursor_compressed(blob)); break;
  case ELEMENT_FUNCTION:
    text_add(text, "method ");
    add_method_signature(speller, blob);
    break;
  case ELEMENT_REQUIRED_MODIFIER:
  case ELEMENT_OPTIONAL_MODIFIER:
    cursor_compressed(blob);
    add_type(speller, blob);
    break;
  case ELEMENT_SENTINEL:
  case ELEMENT_PINNED: add_type(speller, blob); break;
  default: cursor_fail(blob, "a signature has an unknown element");
  }
}

static void add_type(Speller *speller, Cursor *blob) {
  if (++speller->depth > MOST_NESTING) cursor_fail(blob, "a signature is nested too deeply");
  uint8_t element = cursor_byte(blob);
  if (element < COUNT_OF(basic_types) && basic_types[element].full_name)
    text_add(&speller->text, basic_types[element].full_name);
  else
    add_element(speller, blob, element);
  speller->depth--;
}

const char *spell_type(Assembly *assembly, Token type) {
  Speller speller = new_speller(assembly);
  add_type_token(&speller, type);
  return text_string(&speller.text);
}

const char *spell_signature(Assembly *assembly, Token member) {
  TableId table = TOKEN_TABLE(member);
  int column = table == TABLE_FIELD    ? FIELD_SIGNATURE
               : table == TABLE_METHOD ? METHOD_SIGNATURE
                                       : MEMBER_REFERENCE_SIGNATURE;
  Cursor blob = metadata_blob(assembly->metadata, member, column);
  Speller speller = new_speller(assembly);
  if (member_is_field(assembly, member)) {
    cursor_byte(&blob);
    add_type(&speller, &blob);
  } else {
    add_method_signature(&speller, &blob);
  }
  return text_string(&speller.text);
}

static const char *spell_owner(Assembly *assembly, Token member) {
  const Metadata *metadata = assembly->metadata;
  switch (TOKEN_TABLE(member)) {
  case TABLE_FIELD: return spell_type(assembly, metadata_list_owner(metadata, TABLE_TYPE, TYPE_FIELDS, member));
  case TABLE_METHOD: return spell_type(assembly, metadata_list_owner(metadata, TABLE_TYPE, TYPE_METHODS, member));
  case TABLE_MEMBER_REFERENCE: return spell_type(assembly, metadata_cell(metadata, member, MEMBER_REFERENCE_PARENT));
  default: cursor_fail(&metadata->root, "a token is not a member");
  }
}

/* The compiler numbers lambdas, their caches and local functions by the place of their method in its class, as the 7 in
 * <Sum>b__7_0 and <Sum>g__Add|7_0. That changes with every method that a later version puts before it. */
static const char *without_method_number(Arena *arena, const char *name) {
  const char *last = strrchr(name, '_'), *first = last;
  if (*name != '<' || !last) return name;
  while (first > name && first[-1] >= '0' && first[-1] <= '9') first--;
  return first[-1] == '_' || first[-1] == '|' ? text_format(arena, "%.*s%s", (int)(first - name), name, last) : name;
}

static Token without_method_arguments(const Assembly *assembly, Token member) {
  if (TOKEN_TABLE(member) != TABLE_METHOD_SPECIFICATION) return member;
  return metadata_cell(assembly->metadata, member, METHOD_SPECIFICATION_METHOD);
}

const char *spell_member_name(Assembly *assembly, Token member) {
  member = without_method_arguments(assembly, member);
  const char *owner = spell_owner(assembly, member);
  return text_format(assembly->universe->arena, "%.*s::%s", (int)strcspn(owner, "["), owner,
                     assembly_row_name(assembly, member));
}

const char *spell_operand(Assembly *assembly, Token token) {
  TableId table = TOKEN_TABLE(token);
  if (table == TABLE_TYPE || table == TABLE_TYPE_REFERENCE || table == TABLE_TYPE_SPECIFICATION)
    return spell_type(assembly, token);
  Token member = without_method_arguments(assembly, token);
  const char *owner = spell_owner(assembly, member);
  Speller speller = new_speller(assembly);
  text_print(&speller.text, "%s::%s", owner,
             without_method_number(speller.text.arena, assembly_row_name(assembly, member)));
  /* The signatures of a rectangular array's methods follow from its type. */
  if (!strstr(speller.text.bytes, ",]::")) text_print(&speller.text, " %s", spell_signature(assembly, member));
  if (member != token) {
    Cursor blob = metadata_blob(assembly->metadata, token, METHOD_SPECIFICATION_ARGUMENTS);
    cursor_byte(&blob);
    add_types(&speller, &blob, cursor_compressed(&blob));
  }
  return text_string(&speller.text);
}

StringList spell_locals(Assembly *assembly, Token signature) {
  StringList types = {0};
  if (!signature) return types;
  Cursor blob = metadata_blob(assembly->metadata, signature, SIGNATURE_BLOB);
  cursor_byte(&blob);
  for (uint32_t count = cursor_compressed(&blob); count; count--) {
    Speller speller = new_speller(assembly);
    add_type(&speller, &blob);
    LIST_PUSH(speller.text.arena, types, text_string(&speller.text));
  }
  return types;
}
