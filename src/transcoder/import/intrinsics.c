/* intrinsics.c: methods that become IR directly, because they ask about types or are operations of the IR.
 * Whatever can be said in C# is in the kernel library instead. */
#include "import/importer.h"

#include "import/tracing.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

#include <string.h>

typedef struct {
  Builder *builder;
  Method *method;
  Instruction **arguments;
  Type *result;
  Type *generic; /* the method's first type argument */
  int detail;
} Call;

/* Returns null to decline. */
typedef Instruction *Handler(const Call *call);

static Instruction *constant(const Call *call) {
  return build_constant(call->builder, call->result, call->detail);
}

static Instruction *thread_value(const Call *call) {
  const char *name = call->method->name;
  if (strlen(name) != strlen("get_x") || !text_starts_with(name, "get_")) return NULL;
  Instruction *value = build_draft(call->builder, OP_THREAD_VALUE, call->result, NULL, NULL);
  value->integer = 3 * call->detail + (name[4] - 'x');
  return build_finish(call->builder, value);
}

static Instruction *barrier(const Call *call) {
  return build(call->builder, OP_BARRIER, NULL, NULL, NULL);
}

static Instruction *allocate_shared(const Call *call) {
  Builder *builder = call->builder;
  Instruction *count = build_coerce(builder, call->arguments[1], builder->universe->int32);
  build_check(builder, HYB_FAULT_OVERFLOW, build_compare(builder, OP_GREATER_EQUAL, count, build_int32(builder, 0)),
              NULL, NULL);
  return build(builder, OP_SHARED_ALLOCATE, call->result, count, NULL);
}

static Instruction *parallel_for(const Call *call) {
  Builder *builder = call->builder;
  TypeList parameters = call->method->parameters;
  int dimensions = call->detail;
  if (parameters.count != 2 * dimensions + 1 || LIST_LAST(parameters)->arguments.count != dimensions) return NULL;
  Instruction *loop = build_draft(builder, OP_PARALLEL_FOR, NULL, NULL, NULL);
  FOR_EACH (type, parameters)
    build_add_operand(builder, loop, build_coerce(builder, call->arguments[type_index], type));
  build_guard(builder, OP_CHECK_NULL, LIST_LAST(loop->operands), NULL);
  loop->integer = dimensions;
  loop->callee = program_delegate_call(builder->program, LIST_LAST(parameters));
  build_finish(builder, loop);
  if (call->result->kind == TYPE_VOID) return loop;
  Instruction *result = build_spill(builder, build_constant(builder, call->result, 0));
  build_store(builder, build_field(builder, result, type_find_field(call->result, "_completed")),
              build_int32(builder, 1));
  return build_load(builder, result);
}

static Instruction *reinterpret(const Call *call) {
  return build_coerce(call->builder, call->arguments[0], call->result);
}

static Instruction *advance(const Call *call) {
  Builder *builder = call->builder;
  Instruction *address = build_coerce(builder, call->arguments[0], type_reference_to(call->generic));
  Instruction *count = build_coerce(builder, call->arguments[1], call->method->parameters.items[1]);
  if (type_scalar_size(count->type) == 8) count = build_convert(builder, count, builder->universe->int64);
  return build(builder, OP_ADVANCE, address->type, address, count);
}

static Instruction *size_of(const Call *call) {
  return build_int32(call->builder, type_layout(call->generic)->size);
}

static Instruction *has_references(const Call *call) {
  return build_constant(call->builder, call->result, type_layout(call->generic)->has_references);
}

static Instruction *is_assignable(const Call *call) {
  return build_constant(call->builder, call->result,
                        type_is_assignable(call->generic, call->method->arguments.items[1]));
}

static Instruction *singleton(const Call *call) {
  return build_draft(call->builder, OP_SINGLETON, call->generic, NULL, NULL);
}

static Instruction *type_id(const Call *call) {
  return build_type_constant(call->builder, call->generic);
}

static Instruction *type_name(const Call *call) {
  Type *array = type_boxed_array(call->generic);
  return build_string(call->builder, type_reflection_name(array ? array : call->generic));
}

static Instruction *is_unsigned(const Call *call) {
  return build_constant(call->builder, call->result, type_is_unsigned(call->generic));
}

static Instruction *access_volatile(const Call *call) {
  Builder *builder = call->builder;
  Instruction *address = build_coerce(builder, call->arguments[0], type_reference_to(call->generic));
  Instruction *access = call->result->kind == TYPE_VOID ? build_store(builder, address, call->arguments[1])
                                                        : build_load(builder, address);
  access->flags |= FLAG_VOLATILE;
  return access;
}

static Instruction *has_flag(const Call *call) {
  Builder *builder = call->builder;
  Instruction *values[2];
  for (int i = 0; i < 2; i++) {
    Instruction *box = instruction_strip_casts(call->arguments[i]);
    if (!type_is_box(box->type) || box->type != instruction_strip_casts(call->arguments[0])->type) return NULL;
    values[i] = import_widen(
        builder, build_load(builder, build_coerce(builder, box, type_reference_to(box->type->element))), true);
  }
  return build_compare(builder, OP_EQUAL, build(builder, OP_AND, values[0]->type, values[0], values[1]), values[1]);
}

/* .NET's own sorting code runs, so that equal keys end up in the same order. */
static Instruction *sort_helper(const Call *call) {
  Universe *universe = call->builder->universe;
  Type *helper = call->method->owner, *key = helper->arguments.items[0];
  if (type_is_assignable(key, type_instantiate_with(universe_core_type(universe, "System.IComparable`1"), key))) {
    const char *name = text_format(universe->arena, "System.Collections.Generic.Generic%s", helper->name);
    helper = type_instantiate(universe_core_type(universe, name), helper->arguments);
  }
  return build_draft(call->builder, OP_SINGLETON, helper, NULL, NULL);
}

/* The value of an enum or integer, extended by its sign. */
static Instruction *integer_value(const Call *call) {
  if (!type_is_integer(call->generic)) return NULL;
  return build_convert(call->builder, build_coerce(call->builder, call->arguments[0], call->generic), call->result);
}

/* A System.Type is its type id. */
static Instruction *type_from_handle(const Call *call) {
  Type *type = call->arguments[0]->op == OP_CONSTANT ? call->arguments[0]->subject : NULL;
  return type ? build_convert(call->builder, build_type_constant(call->builder, type), call->result) : NULL;
}

static Instruction *get_type(const Call *call) {
  Builder *builder = call->builder;
  Instruction *object = instruction_strip_casts(call->arguments[0]);
  if (object->type->kind != TYPE_ARRAY && object->type->kind != TYPE_CLASS) return NULL;
  Instruction *id = object->type->kind == TYPE_ARRAY
                        ? build(builder, OP_TYPE_ID, builder->universe->int32, object, NULL)
                        : build_call(builder, program_type_of(builder->program, object->type), &object);
  return build_convert(builder, id, call->result);
}

enum { ASK_VALUE_TYPE, ASK_ENUM, ASK_PRIMITIVE };

static Instruction *ask_type(const Call *call) {
  Instruction *id = instruction_strip_casts(call->arguments[0]);
  if (id->op != OP_CONVERT || OPERAND(id, 0)->op != OP_TYPE_CONSTANT) return NULL;
  Type *type = OPERAND(id, 0)->subject;
  bool answers[] = {type_is_value(type), type->is_enum, type_is_scalar(type) && !type->is_enum};
  return build_constant(call->builder, call->result, answers[call->detail]);
}

static Instruction *same_reference(const Call *call) {
  Instruction *same = import_same_reference(call->builder, call->arguments[0], call->arguments[1]);
  return call->detail ? same : build(call->builder, OP_NOT, same->type, same, NULL);
}

static Instruction *array_argument(const Call *call) {
  Instruction *array = instruction_strip_casts(call->arguments[0]);
  if (array->type->kind != TYPE_ARRAY) return NULL;
  build_guard(call->builder, OP_CHECK_NULL, array, NULL);
  return array;
}

static Instruction *array_start(const Call *call) {
  Instruction *array = array_argument(call);
  return array ? import_array_start(call->builder, array) : NULL;
}

static Instruction *array_length(const Call *call) {
  Instruction *array = array_argument(call);
  return array ? build(call->builder, OP_LENGTH, call->builder->universe->int32, array, NULL) : NULL;
}

static Instruction *array_rank(const Call *call) {
  Instruction *array = array_argument(call);
  return array ? build_int32(call->builder, array->type->rank) : NULL;
}

enum { BOUND_LENGTH, BOUND_UPPER, BOUND_LOWER };

static Instruction *array_bound(const Call *call) {
  Builder *builder = call->builder;
  Type *int32 = builder->universe->int32;
  Instruction *array = array_argument(call), *length = NULL;
  if (!array) return NULL;
  Instruction *axis = build_coerce(builder, call->arguments[1], int32), *rank = build_int32(builder, array->type->rank);
  build_check(builder, HYB_FAULT_INDEX,
              build_compare(builder, OP_LESS, import_widen(builder, axis, true), import_widen(builder, rank, true)),
              axis, rank);
  if (call->detail == BOUND_LOWER) return build_int32(builder, 0);
  for (int i = 0; i < array->type->rank; i++) {
    Instruction *candidate = build_draft(builder, array->type->rank > 1 ? OP_DIMENSION : OP_LENGTH, int32, array, NULL);
    candidate->integer = i;
    candidate = build_finish(builder, candidate);
    length = length ? build_select(builder, build_compare(builder, OP_EQUAL, axis, build_int32(builder, i)), candidate,
                                   length)
                    : candidate;
  }
  return build(builder, OP_SUBTRACT, int32, length, build_int32(builder, call->detail == BOUND_UPPER));
}

static Instruction *initialize_array(const Call *call) {
  Builder *builder = call->builder;
  Field *field = call->arguments[1]->op == OP_CONSTANT ? call->arguments[1]->field : NULL;
  Instruction *array = field ? array_argument(call) : NULL;
  if (!array) return NULL;
  Instruction *arguments[] = {import_array_start(builder, array), import_data_address(builder, field),
                              build(builder, OP_LENGTH, builder->universe->int32, array, NULL)};
  return build_call(builder, program_helper(builder->program, "Memory", "Initialize", array->type->element), arguments);
}

static Instruction *create_span(const Call *call) {
  Builder *builder = call->builder;
  Field *field = call->arguments[0]->op == OP_CONSTANT ? call->arguments[0]->field : NULL;
  if (!field) return NULL;
  Instruction *arguments[] = {import_data_address(builder, field),
                              build_int32(builder, type_layout(field->type)->size / type_layout(call->generic)->size)};
  return build_call(builder, program_helper(builder->program, "Memory", "View", call->generic), arguments);
}

static Instruction *allocate_string(const Call *call) {
  Instruction *length =
      build_coerce(call->builder, call->arguments[call->method->parameters.count - 1], call->builder->universe->int32);
  return build(call->builder, OP_NEW_OBJECT, call->result, length, NULL);
}

static Instruction *address_of(const Call *call) {
  return build_convert(call->builder, build_coerce(call->builder, call->arguments[0], call->builder->universe->object),
                       call->result);
}

/* Folds a helper of the kernel library over the fields of one struct, or of two. */
static Instruction *fold_fields(const Call *call) {
  Builder *builder = call->builder;
  bool compares = call->detail;
  Instruction *result = build_constant(builder, call->result, compares);
  FieldList fields = type_fields(call->generic);
  if (type_layout(call->generic)->repeat)
    return build_call(builder, program_helper(builder->program, "Hashes", "RefuseBuffer", NULL), NULL);
  FOR_EACH (field, fields) {
    Instruction *pair[] = {compares ? build_load(builder, build_field(builder, call->arguments[1], field)) : result,
                           build_load(builder, build_field(builder, call->arguments[0], field))};
    Instruction *next = build_call(
        builder, program_helper(builder->program, "Hashes", compares ? "AreEqual" : "Combine", field->type), pair);
    result = compares ? build(builder, OP_AND, call->result, result, next) : next;
  }
  return result;
}

/* `new T()` */
static Instruction *create_instance(const Call *call) {
  if (!call->generic) return NULL;
  Method *constructor = type_find_method(call->generic, ".ctor", 0);
  if (constructor) return import_new(call->builder, constructor, NULL);
  return type_is_value(call->generic) ? build_constant(call->builder, call->generic, 0) : NULL;
}

typedef struct {
  const char *type, *method; /* a null method matches all */
  Handler *handler;
  int detail;
} Intrinsic;

#define OURS(name) OUR_NAMESPACE "." name
#define PRIMITIVE KERNEL_LIBRARY ".Primitive"
#define UNSAFE "System.Runtime.CompilerServices.Unsafe"
#define HELPERS "System.Runtime.CompilerServices.RuntimeHelpers"

static const Intrinsic intrinsics[] = {
    {OURS("threadIdx"), NULL, thread_value, THREAD_INDEX},
    {OURS("blockIdx"), NULL, thread_value, BLOCK_INDEX},
    {OURS("blockDim"), NULL, thread_value, BLOCK_SIZE},
    {OURS("gridDim"), NULL, thread_value, GRID_SIZE},
    {OURS("CUDAIntrinsics"), "__syncthreads", barrier, 0},
    {OURS("SharedMemoryAllocator`1"), "allocate", allocate_shared, 0},
    {OURS("Parallel2D"), "For", parallel_for, 2},
    {OURS("KernelContext"), "get_InKernel", constant, true},
    {"System.Threading.Tasks.Parallel", "For", parallel_for, 1},
    {PRIMITIVE, "Is", is_assignable, 0},
    {PRIMITIVE, "Singleton", singleton, 0},
    {PRIMITIVE, "TypeId", type_id, 0},
    {PRIMITIVE, "TypeName", type_name, 0},
    {PRIMITIVE, "IsUnsigned", is_unsigned, 0},
    {PRIMITIVE, "LoadVolatile", access_volatile, 0},
    {PRIMITIVE, "StoreVolatile", access_volatile, 0},
    {"System.Enum", "HasFlag", has_flag, 0},
    {"System.Collections.Generic.ArraySortHelper`1", "get_Default", sort_helper, 0},
    {"System.Collections.Generic.ArraySortHelper`2", "get_Default", sort_helper, 0},
    {PRIMITIVE, "IntegerValue", integer_value, 0},
    {UNSAFE, "As", reinterpret, 0},
    {UNSAFE, "AsRef", reinterpret, 0},
    {UNSAFE, "AsPointer", reinterpret, 0},
    {UNSAFE, "Add", advance, 0},
    {UNSAFE, "SizeOf", size_of, 0},
    {UNSAFE, "NullRef", constant, 0},
    {UNSAFE, "SkipInit", constant, 0},
    {HELPERS, "IsReferenceOrContainsReferences", has_references, 0},
    {HELPERS, "IsBitwiseEquatable", constant, false},
    {HELPERS, "IsKnownConstant", constant, false},
    {HELPERS, "EnsureSufficientExecutionStack", constant, 0},
    {HELPERS, "InitializeArray", initialize_array, 0},
    {HELPERS, "CreateSpan", create_span, 0},
    {"System.Runtime.InteropServices.MemoryMarshal", "GetArrayDataReference", array_start, 0},
    {"System.Activator", "CreateInstance", create_instance, 0},
    {"System.String", "FastAllocateString", allocate_string, 0},
    {PRIMITIVE, "AllocateString", allocate_string, 0},
    {PRIMITIVE, "AddressOf", address_of, 0},
    {PRIMITIVE, "FieldsEqual", fold_fields, true},
    {PRIMITIVE, "FieldsHash", fold_fields, false},
    {"System.SR", NULL, constant, 0}, /* the messages of exceptions */
    {"System.Object", ".ctor", constant, 0},
    {"System.Object", "GetType", get_type, 0},
    {"System.Object", "ReferenceEquals", same_reference, true},
    {"System.Delegate", "op_Equality", same_reference, true},
    {"System.Delegate", "op_Inequality", same_reference, false},
    {"System.MulticastDelegate", "op_Equality", same_reference, true},
    {"System.MulticastDelegate", "op_Inequality", same_reference, false},
    {"System.Type", "GetTypeFromHandle", type_from_handle, 0},
    {"System.Type", "op_Equality", same_reference, true},
    {"System.Type", "op_Inequality", same_reference, false},
    {"System.Type", "get_IsValueType", ask_type, ASK_VALUE_TYPE},
    {"System.Type", "get_IsEnum", ask_type, ASK_ENUM},
    {"System.Type", "get_IsPrimitive", ask_type, ASK_PRIMITIVE},
    {"System.Array", "get_Length", array_length, 0},
    {"System.Array", "get_LongLength", array_length, 0},
    {"System.Array", "get_NativeLength", array_length, 0},
    {"System.Array", "get_Rank", array_rank, 0},
    {"System.Array", "GetLength", array_bound, BOUND_LENGTH},
    {"System.Array", "GetLongLength", array_bound, BOUND_LENGTH},
    {"System.Array", "GetUpperBound", array_bound, BOUND_UPPER},
    {"System.Array", "GetLowerBound", array_bound, BOUND_LOWER},
};

/* No instruction set of a host processor exists in a kernel, so .NET's code takes its portable paths. */
static bool asks_for_hardware(const Method *method) {
  const Type *owner = method->owner;
  if (text_equal(method->name, "get_IsHardwareAccelerated")) return true;
  return text_equal(method->name, "get_IsSupported") &&
         text_starts_with(owner->full_name, "System.Runtime.Intrinsics.") && !owner->arguments.count;
}

Instruction *import_intrinsic(Builder *builder, Method *method, Instruction **arguments) {
  if (!method->owner->assembly->is_library) return NULL;
  Call call = {
      builder, method, arguments, method->signature.result, method->arguments.count ? method->arguments.items[0] : NULL,
      0};
  if (asks_for_hardware(method)) return constant(&call);
  for (const Intrinsic *row = intrinsics; row < intrinsics + COUNT_OF(intrinsics); row++) {
    if ((row->method && !text_equal(row->method, method->name)) || !type_is(method->owner, row->type)) continue;
    call.detail = row->detail;
    return row->handler(&call);
  }
  return import_tracing(builder, method, arguments);
}
