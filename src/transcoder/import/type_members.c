/* type_members.c: the members of System.Type, which in a kernel is a number. What is asked of a constant is answered
 * here where that is easy, so that the branches on it fold. Otherwise the host answers, in a table with a row for each
 * type: see ir/host_statics.h. */
#include "import/expansions.h"

#include "ir/host_statics.h"
#include "types/hierarchy.h"
#include "types/types.h"

#include <string.h>

/* Each returns null to leave the question to the host. */
typedef Instruction *Answer(const Call *call, Type *type);

static Instruction *truth(const Call *call, bool value) {
  return build_constant(call->builder, call->result, value);
}

static Instruction *type_value(const Call *call, Type *type) {
  return type ? build_convert(call->builder, build_type_constant(call->builder, type), call->result)
              : build_constant(call->builder, call->result, 0);
}

static Type *underlying_type(Type *type) {
  for (int element = ELEMENT_CHAR; type->is_enum && element <= ELEMENT_U8; element++)
    if (type->universe->elements[element]->kind == type->kind) return type->universe->elements[element];
  return type;
}

static Instruction *is_value_type(const Call *call, Type *type) {
  return truth(call, type_is_value(type) || type->kind == TYPE_VOID);
}

static Instruction *is_enum(const Call *call, Type *type) {
  return truth(call, type->is_enum);
}

static Instruction *is_primitive(const Call *call, Type *type) {
  return truth(call, type_is_scalar(type) && !type->is_enum);
}

static Instruction *is_array(const Call *call, Type *type) {
  return truth(call, type->kind == TYPE_ARRAY);
}

static Instruction *is_generic(const Call *call, Type *type) {
  return truth(call, type->parameter_count > 0);
}

static Instruction *element_type(const Call *call, Type *type) {
  return type_mentions_function_pointer(type) ? NULL : type_value(call, type->element);
}

static Instruction *enum_underlying_type(const Call *call, Type *type) {
  return type->is_enum ? type_value(call, underlying_type(type)) : NULL;
}

static Instruction *nullable_underlying_type(const Call *call, Type *type) {
  return type_value(call,
                    type_is(type, "System.Nullable`1") && type->arguments.count ? type->arguments.items[0] : NULL);
}

/* System.TypeCode numbers the primitives in the order of ECMA-335 II.23.1.16. */
static Instruction *type_code(const Call *call, Type *type) {
  enum { CODE_BOOLEAN = 3 };
  for (int element = ELEMENT_BOOL; element <= ELEMENT_R8; element++)
    if (underlying_type(type) == type->universe->elements[element])
      return build_constant(call->builder, call->result, CODE_BOOLEAN + element - ELEMENT_BOOL);
  static const struct {
    const char *name;
    int code;
  } others[] = {{"System.DBNull", 2}, {"System.Decimal", 15}, {"System.DateTime", 16}, {"System.String", 18}};
  for (int i = 0; i < COUNT_OF(others); i++)
    if (type_is(type, others[i].name)) return build_constant(call->builder, call->result, others[i].code);
  return build_constant(call->builder, call->result, 1);
}

/* The names of others have escapes, type arguments or assemblies in them. */
static bool has_plain_name(const Type *type) {
  return type->token && !type->parameter_count && type->assembly != type->universe->kernel_library &&
         !type->full_name[strcspn(type->full_name, ",[]&*\\")];
}

static Instruction *short_name(const Call *call, Type *type) {
  return has_plain_name(type) ? build_string(call->builder, type->name) : NULL;
}

static Instruction *full_name(const Call *call, Type *type) {
  return has_plain_name(type) ? build_string(call->builder, type->full_name) : NULL;
}

static Instruction *is_assignable(const Call *call, Type *from, Type *to) {
  if (!from || !to || from->arguments.count != from->parameter_count) return NULL;
  bool fills_nullable = type_is(to, "System.Nullable`1") && to->arguments.count && to->arguments.items[0] == from;
  return truth(call, fills_nullable || type_is_assignable(from, to));
}

static Instruction *is_assignable_to(const Call *call, Type *type) {
  return is_assignable(call, type, import_constant_type(call->arguments[1]));
}

static Instruction *is_assignable_from(const Call *call, Type *type) {
  return is_assignable(call, import_constant_type(call->arguments[1]), type);
}

/* The host is asked only what has an answer for every type. */
static const struct {
  const char *method;
  Answer *answer;
  bool has_table;
} questions[] = {
    {"get_Name", short_name, true},
    {"get_FullName", full_name, true},
    {"ToString", full_name, true},
    {"get_Namespace", NULL, true},
    {"GetHashCode", NULL, true},
    {"get_IsValueType", is_value_type, true},
    {"get_IsEnum", is_enum, true},
    {"get_IsPrimitive", is_primitive, true},
    {"get_IsArray", is_array, true},
    {"get_IsGenericType", is_generic, true},
    {"get_IsClass", NULL, true},
    {"get_IsInterface", NULL, true},
    {"get_IsAbstract", NULL, true},
    {"get_IsSealed", NULL, true},
    {"get_BaseType", NULL, true},
    {"GetElementType", element_type, true},
    {"GetTypeCode", type_code, true},
    {"GetEnumUnderlyingType", enum_underlying_type, false},
    {"IsAssignableTo", is_assignable_to, false},
    {"IsAssignableFrom", is_assignable_from, false},
};

Type *import_constant_type(Instruction *value) {
  value = instruction_strip_casts(value);
  return value->op == OP_CONVERT && OPERAND(value, 0)->op == OP_TYPE_CONSTANT ? OPERAND(value, 0)->subject : NULL;
}

static Instruction *ask_host(const Call *call) {
  Builder *builder = call->builder;
  const Method *method = call->method;
  if (method->signature.has_this) build_guard(builder, OP_CHECK_NULL, call->arguments[0], NULL);
  bool is_hash = text_equal(method->name, "GetHashCode");
  Function *reader =
      program_helper(builder->program, "Types", is_hash ? "ReadHash" : "Read", is_hash ? NULL : call->result);
  Instruction *number = build_convert(builder, call->arguments[0], builder->universe->int64);
  return build_call(builder, reader, OPERANDS(build_type_table(builder, method->name, call->result), number));
}

Instruction *import_type_member(const Call *call) {
  const Method *method = call->method;
  if (!method->parameters.count || !type_is_system_type(call->arguments[0]->type)) return NULL;
  Type *type = import_constant_type(call->arguments[0]);
  if (type && text_equal(method->name, "GetUnderlyingType"))
    return (type_is(method->owner, "System.Enum") ? enum_underlying_type : nullable_underlying_type)(call, type);
  if (!type_derives_from(call->arguments[0]->type, method->owner)) return NULL;
  if (text_equal(method->name, "Equals"))
    return import_same_reference(call->builder, call->arguments[0], call->arguments[1]);
  for (int i = 0; i < COUNT_OF(questions); i++) {
    if (!text_equal(questions[i].method, method->name)) continue;
    Instruction *answer = type && questions[i].answer ? questions[i].answer(call, type) : NULL;
    return answer || !questions[i].has_table ? answer : ask_host(call);
  }
  return NULL;
}
