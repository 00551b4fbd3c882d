#include "types/attributes.h"
#include "system/strings.h"

#include "support/flavors.h"
#include "types/members.h"
#include "types/signatures.h"
#include "types/types.h"
#include "types/universe.h"

enum { NULL_STRING = 0xFF, SERIALIZED_TYPE = 0x50, SERIALIZED_ENUM = 0x55 };

static bool is_of_type(Assembly *assembly, Token attribute, const char *full_name) {
  const Metadata *metadata = assembly->metadata;
  Token constructor = metadata_cell(metadata, attribute, ATTRIBUTE_CONSTRUCTOR);
  void **name = map_place(assembly->universe->arena, &assembly->resolved, &constructor, sizeof constructor);
  if (!*name) {
    Token type = TOKEN_TABLE(constructor) == TABLE_METHOD
                     ? metadata_list_owner(metadata, TABLE_TYPE, TYPE_METHODS, constructor)
                     : metadata_cell(metadata, constructor, MEMBER_REFERENCE_PARENT);
    bool has_name = TOKEN_TABLE(type) == TABLE_TYPE || TOKEN_TABLE(type) == TABLE_TYPE_REFERENCE;
    *name = (void *)(has_name ? assembly_type_name(assembly, type) : "");
  }
  return text_equal(*name, full_name);
}

static const char *read_string(Arena *arena, Cursor *cursor) {
  if (cursor_peek(cursor) == NULL_STRING) {
    cursor_byte(cursor);
    return NULL;
  }
  Cursor bytes = cursor_take(cursor, cursor_compressed(cursor));
  return text_copy(arena, (const char *)bytes.at, cursor_left(&bytes));
}

static void read_value(Attribute *attribute, Cursor *cursor, Type *type, const char *name) {
  Arena *arena = type->universe->arena;
  if (type->kind == TYPE_ARRAY) {
    for (int32_t count = (int32_t)cursor_32(cursor); count > 0; count--)
      read_value(attribute, cursor, type->element, name);
    return;
  }
  AttributeArgument argument = {.name = name};
  if (type->kind == TYPE_CLASS)
    argument.text = read_string(arena, cursor);
  else /* the enums in the attributes that we read are all 32 bits wide, and may not be loadable */
    argument.integer = (int64_t)cursor_integer(cursor, type_is_scalar(type) ? (size_t)type_scalar_size(type) : 4);
  LIST_PUSH(arena, attribute->arguments, argument);
}

static Type *read_named_type(Universe *universe, Cursor *cursor) {
  uint8_t code = cursor_byte(cursor);
  bool is_array = code == ELEMENT_VECTOR;
  if (is_array) code = cursor_byte(cursor);
  if (code == SERIALIZED_ENUM) read_string(universe->arena, cursor);
  code = code == SERIALIZED_ENUM ? ELEMENT_I4 : code == SERIALIZED_TYPE ? ELEMENT_STRING : code;
  if (code < ELEMENT_BOOL || code > ELEMENT_STRING) cursor_fail(cursor, "an attribute's argument has an unknown type");
  return is_array ? type_array_of(universe->elements[code], 1) : universe->elements[code];
}

static Attribute read_attribute(Assembly *assembly, Token row) {
  const Metadata *metadata = assembly->metadata;
  Token constructor = metadata_cell(metadata, row, ATTRIBUTE_CONSTRUCTOR);
  int column = TOKEN_TABLE(constructor) == TABLE_METHOD ? (int)METHOD_SIGNATURE : (int)MEMBER_REFERENCE_SIGNATURE;
  Signature signature =
      signature_read_method(&(Scope){.assembly = assembly}, metadata_blob(metadata, constructor, column));
  Cursor cursor = cursor_after(metadata_blob(metadata, row, ATTRIBUTE_VALUE), 2);
  Attribute attribute = {0};
  FOR_EACH (type, signature.parameters) read_value(&attribute, &cursor, type, NULL);
  for (uint32_t count = cursor_16(&cursor); count; count--) {
    cursor_byte(&cursor); /* field or property */
    Type *type = read_named_type(assembly->universe, &cursor);
    const char *name = read_string(assembly->universe->arena, &cursor);
    read_value(&attribute, &cursor, type, name);
  }
  return attribute;
}

AttributeList attributes_find(Assembly *assembly, Token owner, const char *full_name) {
  AttributeList found = {0};
  TokenRange rows = metadata_find(assembly->metadata, TABLE_ATTRIBUTE, ATTRIBUTE_PARENT, owner);
  for (Token row = rows.first; row < rows.end; row++)
    if (is_of_type(assembly, row, full_name))
      LIST_PUSH(assembly->universe->arena, found, read_attribute(assembly, row));
  return found;
}

bool attributes_has(Assembly *assembly, Token owner, const char *full_name) {
  return attributes_find(assembly, owner, full_name).count > 0;
}

/* The table of accessors is sorted by property, so this direction needs an index. */
static Token property_of(Assembly *assembly, Token method) {
  Arena *arena = assembly->universe->arena;
  void **index = map_place_text(arena, &assembly->resolved, "properties");
  if (!*index) {
    uint32_t method_count = assembly->metadata->tables[TABLE_METHOD].count;
    Token *properties = *index = NEW_ARRAY(arena, Token, method_count + 1);
    TokenRange rows = metadata_all(assembly->metadata, TABLE_ACCESSOR);
    for (Token row = rows.first; row < rows.end; row++) {
      uint32_t accessor = TOKEN_ROW(metadata_cell(assembly->metadata, row, ACCESSOR_METHOD));
      if (accessor <= method_count) properties[accessor] = metadata_cell(assembly->metadata, row, ACCESSOR_OWNER);
    }
  }
  return ((Token *)*index)[TOKEN_ROW(method)];
}

AttributeList attributes_of_method(const Method *method, const char *full_name) {
  Assembly *assembly = method->owner->assembly;
  AttributeList found = attributes_find(assembly, method->token, full_name);
  if (found.count || !(text_starts_with(method->name, "get_") || text_starts_with(method->name, "set_"))) return found;
  Token property = property_of(assembly, method->token);
  return property ? attributes_find(assembly, property, full_name) : found;
}

AttributeList attributes_of_field(const Field *field, const char *full_name) {
  Assembly *assembly = field->owner->assembly;
  AttributeList found = attributes_find(assembly, field->token, full_name);
  if (found.count || !text_starts_with(field->name, "<")) return found;
  Arena *arena = assembly->universe->arena;
  const Method *getter =
      type_find_method(field->owner, text_format(arena, "get_%s", source_name(arena, field->name)), 0);
  return getter ? attributes_of_method(getter, full_name) : found;
}

bool attribute_has(const Attribute *attribute, int position, const char *name) {
  FOR_EACH (argument, attribute->arguments)
    if (argument.name ? text_equal(argument.name, name) : argument_index == position) return true;
  return false;
}

static AttributeArgument find_argument(const Attribute *attribute, int position, const char *name) {
  FOR_EACH (argument, attribute->arguments)
    if (text_equal(argument.name, name)) return argument;
  bool is_given = position >= 0 && position < attribute->arguments.count && !attribute->arguments.items[position].name;
  return is_given ? attribute->arguments.items[position] : (AttributeArgument){0};
}

const char *attribute_text(const Attribute *attribute, int position, const char *name) {
  return find_argument(attribute, position, name).text;
}

int64_t attribute_integer(const Attribute *attribute, int position, const char *name) {
  return find_argument(attribute, position, name).integer;
}

/* The SIMD flavors call native code a lane at a time, so what is written for OMP serves them too. */
const Attribute *attributes_for_flavor(const Universe *universe, AttributeList attributes) {
  const Flavor *built = flavor_find(universe->flavor);
  const Attribute *general = NULL, *scalar = NULL;
  for (int i = 0; i < attributes.count; i++) {
    int64_t flavor = attribute_integer(&attributes.items[i], 1, "Flavor");
    if (flavor == built->number) return &attributes.items[i];
    if (!built->is_gpu && flavor == FLAVOR_NUMBER_OMP) scalar = &attributes.items[i];
    if (!flavor) general = &attributes.items[i];
  }
  return scalar ? scalar : general;
}

bool attributes_ignore(const Universe *universe, AttributeList ignores) {
  const Flavor *built = flavor_find(universe->flavor);
  FOR_EACH (ignore, ignores) {
    if (!ignore.arguments.count) return true;
    FOR_EACH (argument, ignore.arguments) {
      if (argument.integer == built->number) return true;
      StringList flavors = text_split(universe->arena, argument.text ? argument.text : "", " ,;");
      FOR_EACH (flavor, flavors)
        if (system_compare_ignoring_case(flavor, built->name) == 0 ||
            system_compare_ignoring_case(flavor, built->family) == 0)
          return true;
    }
  }
  return false;
}
