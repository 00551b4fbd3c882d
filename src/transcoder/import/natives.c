/* natives.c: calls of C++ functions, which the kernel library, a user's attribute or a builtins file names. */
#include "import/importer.h"

#include "types/attributes.h"
#include "types/builtins.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

#include <string.h>

/* C++'s bool is 0 or 1. A generic function only moves its values. */
static Type *native_type(const Method *method, Type *type) {
  bool is_moved = method->arguments.count && method->owner->assembly->is_library;
  return type_is_bool_byte(type) && !is_moved ? type->universe->boolean : type;
}

static Instruction *call_native(Builder *builder, const Method *method, Instruction **arguments, const char *name,
                                int effects) {
  Instruction *native = build_draft(builder, OP_NATIVE, native_type(method, method->signature.result), NULL, NULL);
  FOR_EACH (type, method->parameters)
    build_add_operand(builder, native, build_coerce(builder, arguments[type_index], native_type(method, type)));
  native->text = name;
  native->integer = effects;
  return build_finish(builder, native);
}

Instruction *import_library_native(Builder *builder, const Method *method, Instruction **arguments) {
  AttributeList natives = attributes_of_method(method, KERNEL_LIBRARY ".NativeAttribute");
  if (!natives.count) return NULL;
  Instruction *native = call_native(builder, method, arguments, attribute_text(natives.items, 0, NULL),
                                    (int)attribute_integer(natives.items, 1, NULL));
  if (attribute_integer(natives.items, -1, "IsAtomic")) native->flags |= FLAG_ATOMIC;
  if (attribute_integer(natives.items, -1, "IsTyped")) native->flags |= FLAG_TYPED;
  return native;
}

int import_native_effects(const char *text) {
  return EFFECT_ORDERED | (strstr(text, "Idx.") || strstr(text, "Dim.") ? EFFECT_INDEX : 0);
}

/* Nothing is known of a user's native function, but it can touch only the memory that it is given. */
static Instruction *call_user_native(Builder *builder, const Method *method, Instruction **arguments,
                                     const char *name) {
  if (text_equal(name, "__syncthreads")) return build(builder, OP_BARRIER, NULL, NULL, NULL);
  Type *owner = method->owner;
  int effects = import_native_effects(name);
  if (method->signature.result->kind == TYPE_VOID &&
      attributes_has(owner->assembly, owner->token, OUR_ATTRIBUTE("IntrinsicInclude")))
    effects |= EFFECT_FOREIGN;
  FOR_EACH (type, method->parameters)
    if (type_layout(type)->has_pointers && type != builder->universe->string) effects |= EFFECT_READS | EFFECT_WRITES;
  Instruction *native = call_native(builder, method, arguments, name, effects);
  native->subject = owner;
  return native;
}

Instruction *import_marked_native(Builder *builder, const Method *method, Instruction **arguments) {
  const Attribute *function =
      attributes_for_flavor(builder->universe, attributes_of_method(method, OUR_ATTRIBUTE("IntrinsicFunction")));
  const Attribute *constant =
      attributes_for_flavor(builder->universe, attributes_of_method(method, OUR_ATTRIBUTE("IntrinsicConstant")));
  if (!function && !constant) return NULL;
  /* The native function would be made from the body, so the body is what runs. */
  if (function && attribute_integer(function, -1, "GenerateSource") && method_address(method)) return NULL;
  const char *name = attribute_text(function ? function : constant, 0, "Name");
  Instruction *native = call_user_native(builder, method, arguments, name ? name : method->name);
  native->flags |= !function ? FLAG_EXPRESSION : attribute_integer(function, -1, "IsMember") ? FLAG_MEMBER : 0;
  return native;
}

Instruction *import_builtin(Builder *builder, const Method *method, Instruction **arguments) {
  const char *name = builtins_find(method);
  return name ? call_user_native(builder, method, arguments, name) : NULL;
}
