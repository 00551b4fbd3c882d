#include "c_host/c_types.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "c_host/notes.h"

enum { WIDEST_ALIGNMENT = 8, FIRST_BEYOND_ASCII = 0x80 };

static const char *const scalars[][2] = {
    {"System.Boolean", "bool"},    {"System.Char", "uint16_t"},     {"System.SByte", "int8_t"},
    {"System.Byte", "uint8_t"},    {"System.Int16", "int16_t"},     {"System.UInt16", "uint16_t"},
    {"System.Int32", "int32_t"},   {"System.UInt32", "uint32_t"},   {"System.Int64", "int64_t"},
    {"System.UInt64", "uint64_t"}, {"System.Single", "float"},      {"System.Double", "double"},
    {"System.IntPtr", "intptr_t"}, {"System.UIntPtr", "uintptr_t"},
};

/* The keywords of C and C++, and the macros and types that most programs see. */
static const char reserved_words[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue "
    "decltype "
    "default delete do double dynamic_cast else enum errno explicit export extern false float for friend goto I if "
    "imaginary inline int linux long mutable namespace new noexcept noreturn not not_eq NULL nullptr operator or or_eq "
    "private protected public register reinterpret_cast requires restrict return short signed size_t sizeof static "
    "static_assert static_cast stderr stdin stdout struct switch template this thread_local throw true try typedef "
    "typeid typename typeof union unix unsigned using virtual void volatile wchar_t while xor xor_eq ";

const char *c_identifier(const char *text) {
  char *name = memory_allocate(strlen(text) + 2);
  char *end = name;
  if (!*text || isdigit((unsigned char)*text)) *end++ = '_';
  for (; *text; text++) {
    unsigned char letter = (unsigned char)*text;
    *end++ = (char)(isalnum(letter) || letter >= FIRST_BEYOND_ASCII ? letter : '_');
  }
  return name;
}

const char *c_unique_name(StringList *taken, const char *wanted) {
  const char *stem = c_identifier(wanted);
  if (strstr(reserved_words, string_format(" %s ", stem))) stem = string_format("%s_", stem);
  const char *name = stem;
  for (int number = 2; list_contains(*taken, name); number++) name = string_format("%s_%d", stem, number);
  LIST_ADD(taken, name);
  return name;
}

const char *c_string(const char *text) {
  Text literal = {.arena = memory_arena()};
  text_add_quoted(&literal, text);
  return text_string(&literal);
}

const char *c_comment(const char *indentation, const char *text) {
  /* What would end or nest the comment, the trigraph of a backslash, and the marks that reorder text. */
  static const char *const breaks[][2] = {
      {"*/", "* /"},        {"/*", "/ *"},        {"?\?/", "?\? /"},    {"\r", ""},           {"\xE2\x80\xAA", ""},
      {"\xE2\x80\xAB", ""}, {"\xE2\x80\xAC", ""}, {"\xE2\x80\xAD", ""}, {"\xE2\x80\xAE", ""}, {"\xE2\x81\xA6", ""},
      {"\xE2\x81\xA7", ""}, {"\xE2\x81\xA8", ""}, {"\xE2\x81\xA9", ""}};
  if (!text) return "";
  /* Backwards, since what is removed may have stood between the others. */
  for (int i = COUNT_OF(breaks) - 1; i >= 0; i--) text = text_replace(text, breaks[i][0], breaks[i][1]);
  text = text_replace(text_replace(text, "\n", string_format("\n%s * ", indentation)), " * \n", " *\n");
  return string_format("%s/* %s */\n", indentation, text);
}

/* A`1[[B, Assembly]], Assembly becomes A<B>. */
const char *c_types_display_name(const HybType *type) {
  char *name = memory_allocate(strlen(type->name) + 1);
  char *end = name;
  for (const char *at = type->name; *at;) {
    if (text_starts_with(at, ", ")) {
      at += strcspn(at, "]");
      if (!*at) break;
      *end++ = at[1] == ']' ? '>' : ',';
      at += 1 + (at[1] != '\0') + (at[1] == ',' && at[2] != '\0'); /* "]]" or "],[" */
    } else if (*at == '`') {
      at += 1 + strspn(at + 1, "0123456789");
    } else if (text_starts_with(at, "[[")) {
      *end++ = '<';
      at += strlen("[[");
    } else {
      *end++ = (char)(*at == '+' ? '.' : *at);
      at++;
    }
  }
  return name;
}

const char *c_types_obstacle(const HybManifest *manifest, const HybType *type) {
  const char *name = c_types_display_name(type);
  switch (type->kind) {
  case HYB_TYPE_SCALAR: return NULL;
  case HYB_TYPE_STRING: return "a string";
  case HYB_TYPE_DELEGATE: return string_format("a delegate (%s)", name);
  case HYB_TYPE_CLASS: return string_format("an object (%s)", name);
  case HYB_TYPE_ARRAY: return string_format("a nested array (%s)", name);
  case HYB_TYPE_REFERENCE: return "a nested ref";
  default: break;
  }
  for (int i = 0; i < type->field_count; i++) {
    const char *obstacle = c_types_obstacle(manifest, &manifest->types[type->fields[i].type]);
    if (obstacle) return string_format("%s in the field %s.%s", obstacle, name, type->fields[i].name);
  }
  return NULL;
}

/* Null for an enum. */
static const char *scalar_name(const HybType *type) {
  const char *name = c_types_display_name(type);
  for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++) {
    if (text_equal(name, scalars[i][0])) return scalars[i][1];
    if (text_equal(name, string_format("%s*", scalars[i][0]))) return string_format("%s *", scalars[i][1]);
  }
  return strchr(name, '*') ? "void *" : NULL;
}

bool c_types_has_enum(const HybManifest *manifest, const HybType *type) {
  bool has_one = type->kind == HYB_TYPE_SCALAR && !scalar_name(type);
  for (int i = 0; i < type->field_count; i++)
    has_one |= c_types_has_enum(manifest, &manifest->types[type->fields[i].type]);
  return has_one;
}

/* Drops namespaces and enclosing types, also those of type arguments. */
static const char *short_name(const HybType *type) {
  StringList parts = string_split(c_types_display_name(type), "<>,");
  for (int i = 0; i < parts.count; i++) {
    const char *dot = strrchr(parts.items[i], '.');
    if (dot) parts.items[i] = dot + 1;
  }
  return list_join(parts, "_");
}

static bool is_fixed_buffer(const HybType *type) {
  return type->field_count == 1 && strstr(type->name, "e__FixedBuffer");
}

/* What its C definition has. */
static int alignment_of(const HybManifest *manifest, const HybType *type) {
  int alignment = type->field_count > 0 ? 1 : WIDEST_ALIGNMENT;
  for (int i = 0; i < type->field_count; i++) {
    int inner = alignment_of(manifest, &manifest->types[type->fields[i].type]);
    if (inner > alignment) alignment = inner;
  }
  while (type->size % alignment != 0) alignment /= 2;
  return alignment;
}

static int round_up(int offset, int alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

typedef struct {
  const char *name;
  const char *declaration;
  const char *comment;
  int offset;
  int size;
  int alignment;
} Member;

static Member describe_member(CTypes *types, const HybType *owner, const HybField *field, StringList *taken) {
  const HybType *type = &types->manifest->types[field->type];
  Member member = {.offset = field->offset, .size = owner->rank > 0 ? owner->size : type->size};
  member.alignment = alignment_of(types->manifest, type);
  /* The field behind a property is <Name>k__BackingField. */
  const char *name = field->name;
  if (*name == '<') name = string_format("%.*s", (int)strcspn(name + 1, ">"), name + 1);
  member.name = c_unique_name(taken, name);
  member.comment = c_comment("  ", notes_of_type(&types->notes, "comment", owner, name));
  const HybType *element = is_fixed_buffer(type) ? &types->manifest->types[type->fields[0].type] : type;
  const char *bounds = owner->rank > 0 || element != type ? string_format("[%d]", member.size / element->size) : "";
  member.declaration = string_format("%s %s%s;", c_types_name(types, element), member.name, bounds);
  return member;
}

static const char *padding(int index, int size) {
  return size > 0 ? string_format("uint8_t padding_%d_[%d]; ", index, size) : "";
}

/* Members that neither C's own rules nor packing would put in their places are laid over each other, each behind its
 * own padding. */
static const char *define_struct(const char *name, const HybType *type, const Member *members, int alignment) {
  StringList plain = {0};
  StringList overlaid = {0};
  StringList assertions = {0};
  bool is_plain = true;
  bool is_tight = true;
  int end = 0;
  for (int i = 0; i < type->field_count; i++) {
    const Member *member = &members[i];
    is_plain = is_plain && member->offset == round_up(end, member->alignment) && member->alignment <= alignment;
    is_tight = is_tight && member->offset == end;
    end = member->offset + member->size;
    LIST_ADD(&plain, member->comment, string_format("  %s\n", member->declaration));
    LIST_ADD(&overlaid, member->comment,
             string_format("  __extension__ struct __attribute__((packed)) { %s%s };\n", padding(i, member->offset),
                           member->declaration));
    LIST_ADD(&assertions,
             string_format("HYBRIDIZER_ASSERT_LAYOUT(offsetof(%s, %s) == %d);\n", name, member->name, member->offset));
  }
  const char *body = NULL;
  if (is_plain && round_up(end, alignment) == type->size)
    body = string_format("struct %s {\n%s}", name, list_join(plain, ""));
  else if (is_tight && end == type->size)
    body =
        string_format("struct __attribute__((packed, aligned(%d))) %s {\n%s}", alignment, name, list_join(plain, ""));
  else
    body = string_format("union __attribute__((aligned(%d))) %s {\n  uint8_t all_bytes_[%d];\n%s}", alignment, name,
                         type->size, list_join(overlaid, ""));
  return string_format("typedef %s %s;\nHYBRIDIZER_ASSERT_LAYOUT(sizeof(%s) == %d);\n%s\n", body, name, name,
                       type->size, list_join(assertions, ""));
}

static const char *describe_struct(CTypes *types, const HybType *type, const char *name) {
  Member *members = memory_allocate((size_t)type->field_count * sizeof *members);
  StringList taken = {0};
  for (int i = 0; i < type->field_count; i++) members[i] = describe_member(types, type, &type->fields[i], &taken);
  return define_struct(name, type, members, alignment_of(types->manifest, type));
}

/* The constants of C's enums are ints, so wider ones are macros. */
static const char *describe_enum(CTypes *types, const HybType *type, const char *name) {
  const char *members = notes_of_type(&types->notes, "members", type, NULL);
  StringList words = string_split(members ? members : "", " "), narrow = {0}, wide = {0};
  for (int i = 0; i + 1 < words.count; i += 2) {
    const char *constant = c_unique_name(&types->taken, string_format("%s_%s", name, words.items[i]));
    const char *comment = notes_of_type(&types->notes, "comment", type, words.items[i]);
    long long value = strtoll(words.items[i + 1], NULL, 10);
    if (value >= INT32_MIN && value <= INT32_MAX)
      LIST_ADD(&narrow, string_format("%s  %s = %lld", c_comment("  ", comment), constant, value));
    else
      LIST_ADD(&wide, c_comment("", comment),
               string_format("#define %s %s\n", constant,
                             value == INT64_MIN ? "INT64_MIN" : string_format("(INT64_C(%lld))", value)));
  }
  return string_format("typedef int%d_t %s;\n%s%s\n", 8 * type->size, name,
                       narrow.count > 0 ? string_format("enum {\n%s\n};\n", list_join(narrow, ",\n")) : "",
                       list_join(wide, ""));
}

/* Where a struct and an enum have one name, it goes to the struct. */
static const char *wanted_name(const CTypes *types, const HybType *type) {
  const char *name = short_name(type), *suffix = "";
  for (int i = 0; type->kind == HYB_TYPE_SCALAR && i < types->manifest->type_count; i++) {
    const HybType *other = &types->manifest->types[i];
    if (other->kind == HYB_TYPE_STRUCT && text_equal(short_name(other), name)) suffix = "_enum";
  }
  return string_format("%s_%s%s", types->prefix, name, suffix);
}

const char *c_types_name(CTypes *types, const HybType *type) {
  bool is_scalar = type->kind == HYB_TYPE_SCALAR;
  if (is_scalar && scalar_name(type)) return scalar_name(type);
  for (int i = 0; i < types->defined.count; i++)
    if (text_equal(types->defined.items[i], type->name)) return types->names.items[i];
  const char *name = c_unique_name(&types->taken, wanted_name(types, type));
  LIST_ADD(&types->defined, type->name);
  LIST_ADD(&types->names, name);
  const char *definition = is_scalar ? describe_enum(types, type, name) : describe_struct(types, type, name);
  const char *comment = notes_of_type(&types->notes, "comment", type, NULL);
  LIST_ADD(&types->definitions, c_comment("", comment ? comment : c_types_display_name(type)), definition);
  return name;
}
