/* refusals.c: the parts of .NET that can never run in a kernel. Stopping at their door gives a message about the cause,
 * and keeps us from walking through the whole framework. */
#include "import/importer.h"

#include "types/attributes.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

typedef struct {
  const char *prefix; /* of Namespace.Type::Method; the first match decides */
  DiagnosticCode code;
} Refusal;

#define ALLOWED DIAGNOSTIC_COUNT

static const Refusal refusals[] = {
    {"System.Threading.Interlocked::", ALLOWED},
    {"System.Threading.Volatile::", ALLOWED},
    {"System.Threading.Tasks.ParallelLoopResult::", ALLOWED},
    {"System.Array::get_MaxLength", ALLOWED},
    {"System.Globalization.CharUnicodeInfo::", ALLOWED},
    {"System.Globalization.InvariantModeCasing::", ALLOWED},
    {"System.Globalization.NumberFormatInfo::", ALLOWED},
    {"System.Globalization.Ordinal::", ALLOWED},
    {"System.Globalization.SurrogateCasing::", ALLOWED},
    {"System.Globalization.TextInfo::", ALLOWED},

    {OUR_NAMESPACE ".VectorUnit::", DIAGNOSTIC_RETIRED},
    {"System.Threading.Monitor::", DIAGNOSTIC_LOCK},
    {"System.Threading.Lock", DIAGNOSTIC_LOCK},
    {"System.Threading.SpinLock::", DIAGNOSTIC_LOCK},
    {"System.Threading.", DIAGNOSTIC_THREADING},
    {"System.Runtime.CompilerServices.Async", DIAGNOSTIC_THREADING},
    {"System.Collections.Concurrent.", DIAGNOSTIC_THREADING},
    {"System.Reflection.", DIAGNOSTIC_REFLECTION},
    {"System.Type::", DIAGNOSTIC_REFLECTION},
    {"System.RuntimeType", DIAGNOSTIC_REFLECTION},
    {"System.Activator::", DIAGNOSTIC_REFLECTION},
    {"System.Linq.Expressions.", DIAGNOSTIC_REFLECTION},
    {"System.Runtime.CompilerServices.CallSite", DIAGNOSTIC_REFLECTION},
    {"Microsoft.CSharp.", DIAGNOSTIC_REFLECTION},
    {"System.IO.", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.Net.", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.Console::", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.Environment::", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.DateTime::get_Now", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.DateTime::get_UtcNow", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.Diagnostics.", DIAGNOSTIC_INPUT_OUTPUT},
    {"Interop", DIAGNOSTIC_INPUT_OUTPUT},
    {"System.Delegate::", DIAGNOSTIC_DELEGATE},
    {"System.MulticastDelegate::", DIAGNOSTIC_DELEGATE},
    {"System.Array::Get", DIAGNOSTIC_LIBRARY},
    {"System.Array::Set", DIAGNOSTIC_LIBRARY},
    {"System.Array::get_", DIAGNOSTIC_LIBRARY},
    {"System.Enum::", DIAGNOSTIC_LIBRARY},
    {"System.ValueType::Equals", DIAGNOSTIC_LIBRARY},
    {"System.ValueType::GetHashCode", DIAGNOSTIC_LIBRARY},
    {"System.GC::", DIAGNOSTIC_LIBRARY},
    {"System.Globalization.", DIAGNOSTIC_LIBRARY},

    {"System.Resources.", DIAGNOSTIC_LIBRARY},
    {"System.Runtime.Intrinsics.Arm.", DIAGNOSTIC_LIBRARY},
    {"System.Runtime.Intrinsics.X86.", DIAGNOSTIC_LIBRARY},
    {"System.Runtime.InteropServices.Marshal::", DIAGNOSTIC_LIBRARY},
    {"System.Text.Json.", DIAGNOSTIC_LIBRARY},
    {"System.Text.RegularExpressions.", DIAGNOSTIC_LIBRARY},
};

static DiagnosticCode verdict_on(const Method *method) {
  if (!method->owner->assembly->is_library) return ALLOWED;
  const char *name = text_format(method->owner->universe->arena, "%s::%s", method->owner->full_name, method->name);
  for (int i = 0; i < COUNT_OF(refusals); i++)
    if (text_starts_with(name, refusals[i].prefix)) return refusals[i].code;
  return ALLOWED;
}

bool import_is_refused(const Method *method) {
  return verdict_on(method) != ALLOWED;
}

Instruction *import_refusal(Builder *builder, const Method *method) {
  DiagnosticCode code = verdict_on(method);
  Type *result = method->signature.result;
  if (code == ALLOWED) return NULL;
  if (code == DIAGNOSTIC_LOCK)
    return build_unsupported(builder, result, code, "a kernel cannot use 'lock' or take a lock");
  return build_unsupported(builder, result, code, "a kernel cannot call '%s'", method_display_name(method));
}

static bool is_custom_marshalled(Type *type) {
  while (type->element && !type_is_box(type)) type = type->element;
  if (!type->token || !type_layout(type)->has_references) return false;
  type_base(type); /* loads the interfaces */
  FOR_EACH (interface, type->interfaces)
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
  type_fields(type); /* loads the static ones too */
  FOR_EACH (field, type->static_fields) {
    AttributeList marks = attributes_of_field(field, OUR_ATTRIBUTE("HybridConstant"));
    if (marks.count && attribute_integer(marks.items, -1, "IsDefine")) return field;
  }
  return NULL;
}

Instruction *import_native_refusal(Builder *builder, const Method *method) {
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
