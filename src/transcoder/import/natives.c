/* natives.c: the intrinsics that the kernel library names, and the foreign calls that a user's attribute or a
 * builtins file does. */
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

static Instruction *finish_call(Builder *builder, Instruction *native, const Method *method, Instruction **arguments) {
  FOR_EACH (type, method->parameters)
    build_add_operand(builder, native, build_coerce(builder, arguments[type_index], native_type(method, type)));
  return build_finish(builder, native);
}

Instruction *import_library_native(Builder *builder, const Method *method, Instruction **arguments) {
  AttributeList marks = attributes_of_method(method, KERNEL_LIBRARY ".NativeAttribute");
  if (!marks.count) return NULL;
  const char *name = attribute_text(marks.items, 0, NULL);
  IntrinsicId id = intrinsic_named(name);
  Type *result = native_type(method, method->signature.result);
  Instruction *native =
      id == INTRINSIC_NONE ? NULL : finish_call(builder, build_intrinsic_draft(builder, id, result), method, arguments);
  if (!native || (native->op == OP_NATIVE && !intrinsic_types_agree(native)))
    diagnostics_fail(builder->universe->diagnostics, DIAGNOSTIC_INTERNAL, NULL, "'%s' matches no intrinsic '%s'",
                     method_display_name(method), name);
  return native;
}

static AtomicOperator atomic_operator_named(const char *name) {
  if (text_equal(name, "atomicCAS")) return ATOMIC_COMPARE_EXCHANGE;
  if (text_equal(name, "atomicExch")) return ATOMIC_EXCHANGE;
  return text_starts_with(name, "atomic") ? ATOMIC_OTHER : ATOMIC_NONE;
}

/* The one place that looks into a user's text, for the names of CUDA. */
Intrinsic import_recognise_foreign(const char *text, int form) {
  Intrinsic known = {.effects = EFFECT_ORDERED, .properties = form, .atomic = atomic_operator_named(text)};
  if (strstr(text, "Idx.") || strstr(text, "Dim.")) known.effects |= EFFECT_INDEX;
  if (strstr(text, "threadIdx.")) known.properties |= PROPERTY_READS_THREAD_INDEX;
  if (strstr(text, "fence")) known.properties |= PROPERTY_MAY_SYNCHRONISE;
  if (text_starts_with(text, "__threadfence")) known.properties |= PROPERTY_FENCE;
  return known;
}

/* Nothing is known of a user's native function, but it can access only the memory that it is given. */
static Instruction *call_foreign(Builder *builder, const Method *method, Instruction **arguments, const char *name,
                                 int form) {
  if (text_equal(name, "__syncthreads")) return build(builder, OP_BARRIER, NULL, NULL, NULL);
  Type *owner = method->owner;
  Intrinsic known = import_recognise_foreign(name, form);
  if (method->signature.result->kind == TYPE_VOID &&
      attributes_has(owner->assembly, owner->token, OUR_ATTRIBUTE("IntrinsicInclude")))
    known.effects |= EFFECT_FOREIGN;
  FOR_EACH (type, method->parameters)
    if (type_layout(type)->has_pointers && type != builder->universe->string)
      known.effects |= EFFECT_READS | EFFECT_WRITES;
  Type *result = native_type(method, method->signature.result);
  return finish_call(builder, build_foreign_draft(builder, name, owner, known, result), method, arguments);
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
  int form = !function ? PROPERTY_EXPRESSION : attribute_integer(function, -1, "IsMember") ? PROPERTY_MEMBER : 0;
  return call_foreign(builder, method, arguments, name ? name : method->name, form);
}

Instruction *import_builtin(Builder *builder, const Method *method, Instruction **arguments) {
  const char *name = builtins_find(method);
  return name ? call_foreign(builder, method, arguments, name, 0) : NULL;
}
