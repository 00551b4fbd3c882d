/* names.c: how types and methods are written, for people and for .NET. */
#include "types/attributes.h"
#include "types/members.h"
#include "types/types.h"

#include <string.h>

static const char *suffix_of(const Type *type) {
  if (type->kind == TYPE_VARYING) return " varying";
  if (type->kind == TYPE_INTERLEAVED || type->kind == TYPE_SEPARATE)
    return text_format(type->universe->arena, "[%d] %s", type->rank,
                       type->kind == TYPE_SEPARATE ? "separate" : "interleaved");
  if (type->kind != TYPE_ARRAY) return type->kind == TYPE_POINTER ? "*" : type->kind == TYPE_REFERENCE ? "&" : "";
  return text_format(type->universe->arena, "[%.*s]", type->rank - 1, ",,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,");
}

/* Into one text, since a text for each argument would cost by the square of the nesting. */
static void add_display_name(Text *text, const Type *type) {
  const char *name = type->token ? NULL : type->name;
  for (int element = 0; !name && element < COUNT_OF(basic_types); element++)
    if (type == type->universe->elements[element]) name = basic_types[element].keyword;
  if (type->element) add_display_name(text, type->element);
  if (type->element || name) {
    text_add(text, type->element ? suffix_of(type) : name);
    return;
  }
  const char *dot = strrchr(type->full_name, '.');
  for (const char *part = dot ? dot + 1 : type->full_name;;) {
    text_add_bytes(text, part, strcspn(part, "`+"));
    part = strchr(part, '+');
    if (!part) break;
    text_add(text, ".");
    part++;
  }
  FOR_EACH (argument, type->arguments) {
    text_add(text, argument_index ? ", " : "<");
    add_display_name(text, argument);
  }
  if (type->arguments.count) text_add(text, ">");
}

const char *type_display_name(const Type *type) {
  Text text = {.arena = type->universe->arena};
  add_display_name(&text, type);
  return text_string(&text);
}

const char *type_reflection_name(const Type *type) {
  Text text = {.arena = type->universe->arena};
  if (type->element) return text_format(text.arena, "%s%s", type_reflection_name(type->element), suffix_of(type));
  text_add(&text, type->full_name);
  FOR_EACH (argument, type->arguments)
    text_print(&text, "%s%s", argument_index ? "," : "[", type_reflection_name(argument));
  if (type->arguments.count) text_add(&text, "]");
  return text_string(&text);
}

/* Of the class in .NET's core library for which one of the kernel library stands, or null. */
static const char *replaced_class_name(const Type *type) {
  AttributeList marks = attributes_find(type->assembly, type->token, KERNEL_LIBRARY ".ReplacesTypeAttribute");
  return marks.count && type->kind == TYPE_CLASS ? attribute_text(marks.items, 0, NULL) : NULL;
}

/* Returns the assembly that the name belongs in. */
static const Assembly *add_reflection_name(Text *text, const Type *type) {
  if (type->element) {
    const Assembly *assembly = add_reflection_name(text, type->element);
    text_add(text, suffix_of(type));
    return assembly;
  }
  bool is_ours = type->assembly == type->universe->kernel_library;
  const char *name = is_ours ? replaced_class_name(type) : type->full_name;
  /* The host does not have the kernel library. */
  if (!type->assembly || !name) {
    text_add(text, "System.Void");
    return type->universe->core;
  }
  for (const char *at = name; *at; at++) text_print(text, "%s%c", strchr(",[]&*\\", *at) ? "\\" : "", *at);
  FOR_EACH (argument, type->arguments)
    text_print(text, "%s[%s]", argument_index ? "," : "[", type_qualified_name(argument));
  if (type->arguments.count) text_add(text, "]");
  return is_ours ? type->universe->core : type->assembly;
}

const char *type_qualified_name(const Type *type) {
  Text text = {.arena = type->universe->arena};
  const Assembly *assembly = add_reflection_name(&text, type);
  text_add(&text, ", ");
  for (const char *at = assembly->name; *at; at++) text_print(&text, "%s%c", strchr(",=\"'\\", *at) ? "\\" : "", *at);
  return text_string(&text);
}

const char *source_name(Arena *arena, const char *name) {
  if (text_equal(name, "<>4__this") || text_equal(name, "$VB$Me")) return "this";
  if (text_starts_with(name, "$VB$Local_")) return name + strlen("$VB$Local_");
  if (text_starts_with(name, "CS$<>8__locals") || text_starts_with(name, "$VB$NonLocal_")) return "outer";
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
