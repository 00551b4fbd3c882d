/* natives.c: calls of C++ functions, which the kernel library, a user's attribute or a builtins file names. */
#include "import/importer.h"

#include "types/attributes.h"
#include "types/builtins.h"
#include "types/hierarchy.h"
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

static bool is_custom_marshalled(Type *type) {
  while (type->element && !type_is_box(type)) type = type->element;
  if (!type->token || !type_layout(type)->has_references) return false;
  TypeList interfaces = type_interfaces(type);
  FOR_EACH (interface, interfaces)
    if (type_is(interface, OUR_NAMESPACE ".ICustomMarshalled")) return true;
  return false;
}

/* An object starts with its type's id and lacks the fields that no kernel uses. Without fields it is only a handle. */
static bool is_native_class_with_fields(Type *type) {
  return type->kind == TYPE_CLASS && type->token && type_fields(type).count &&
         attributes_for_flavor(type->universe,
                               attributes_find(type->assembly, type->token, OUR_ATTRIBUTE("IntrinsicType")));
}

static const Field *field_that_asks_for_macro(Type *type) {
  FieldList fields = type_static_fields(type);
  FOR_EACH (field, fields) {
    AttributeList marks = attributes_of_field(field, OUR_ATTRIBUTE("HybridConstant"));
    if (marks.count && attribute_integer(marks.items, -1, "IsDefine")) return field;
  }
  return NULL;
}

/* For a function that would expect what only Hybridizer 3 gave it; null if there is no reason. */
static Instruction *refuse_native(Builder *builder, const Method *method) {
  Type *owner = method->owner, *result = method->signature.result;
  FOR_EACH (type, method->parameters) {
    if (is_custom_marshalled(type))
      return build_unsupported(builder, result, DIAGNOSTIC_RETIRED,
                               "a native function would get the fields of '%s', not what its MarshalTo writes",
                               type_display_name(type));
    if (is_native_class_with_fields(type))
      return build_unsupported(builder, result, DIAGNOSTIC_RETIRED,
                               "an object of '%s' is not laid out as its [IntrinsicType]; make it a struct",
                               type_display_name(type));
  }
  bool has_header = attributes_has(owner->assembly, owner->token, OUR_ATTRIBUTE("IntrinsicInclude"));
  const Field *field = has_header ? field_that_asks_for_macro(owner) : NULL;
  if (!field) return NULL;
  return build_unsupported(builder, result, DIAGNOSTIC_RETIRED, "the header of '%s' would see no macro for '%s'",
                           method_display_name(method), source_name(builder->function->arena, field->name));
}

/* Nothing is known of a user's native function, but it can touch only the memory that it is given. */
static Instruction *call_user_native(Builder *builder, const Method *method, Instruction **arguments,
                                     const char *name) {
  if (text_equal(name, "__syncthreads")) return build(builder, OP_BARRIER, NULL, NULL, NULL);
  Instruction *refusal = refuse_native(builder, method);
  if (refusal) return refusal;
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
