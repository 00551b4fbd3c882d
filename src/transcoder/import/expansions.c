/* expansions.c: the search for an expansion, and those of addresses and references. */
#include "import/expansions.h"

#include "import/tracing.h"
#include "import/vectors.h"
#include "metadata/resources.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"

static Instruction *constant(const Call *call) {
  return build_constant(call->builder, call->result, call->detail);
}

/* A SafeHandle keeps the last error of native calls across its release, and a kernel makes none. */
static Instruction *last_native_error(const Call *call) {
  return import_is_users(call->builder) ? NULL : constant(call);
}

static Instruction *reinterpret(const Call *call) {
  return build_coerce(call->builder, call->arguments[0], call->result);
}

static bool is_plain_class(Type *type) {
  return type->kind == TYPE_CLASS && !type_is_interface(type);
}

/* Arrays and delegates are wider than objects, and each class holds only those of its fields that kernels use. */
static Instruction *reinterpret_as(const Call *call) {
  bool is_by_reference = call->result->kind == TYPE_REFERENCE;
  Type *from = is_by_reference ? call->generic : call->arguments[0]->type;
  Type *to = is_by_reference ? call->result->element : call->result;
  bool changes_width = is_by_reference && type_is_nullable_reference(from) && type_is_nullable_reference(to) &&
                       (from->kind != to->kind || type_needs_box(from) != type_needs_box(to));
  bool changes_fields = !call->builder->function->is_library && (is_plain_class(from) || from->kind == TYPE_ARRAY) &&
                        is_plain_class(to) && !(to->flags & TYPE_FLAG_EXPLICIT) && !type_is_assignable(from, to) &&
                        !type_is_assignable(to, from);
  if (!changes_width && !changes_fields) return reinterpret(call);
  return build_unsupported(call->builder, call->result, DIAGNOSTIC_CONSTRUCT, "a kernel cannot read '%s' as '%s'",
                           type_display_name(from), type_display_name(to));
}

static Instruction *advance(const Call *call) {
  Builder *builder = call->builder;
  Instruction *address = build_coerce(builder, call->arguments[0], type_reference_to(call->generic));
  Instruction *count = build_coerce(builder, call->arguments[1], call->method->parameters.items[1]);
  if (type_scalar_size(count->type) == 8) count = build_convert(builder, count, builder->universe->int64);
  return build(builder, OP_ADVANCE, address->type, address, count);
}

static Instruction *count_bytes(const Call *call) {
  Type *address = type_reference_to(call->generic);
  if (!import_scales_bytes(call->builder, address)) return NULL;
  return import_scaled(call->builder, call->method->name, build_coerce(call->builder, call->arguments[0], address),
                       call->arguments[1]);
}

static Instruction *access_volatile(const Call *call) {
  Builder *builder = call->builder;
  Instruction *address = build_coerce(builder, call->arguments[0], type_reference_to(call->generic));
  Instruction *access = call->result->kind == TYPE_VOID ? build_store(builder, address, call->arguments[1])
                                                        : build_load(builder, address);
  access->flags |= FLAG_VOLATILE;
  return access;
}

static Instruction *same_reference(const Call *call) {
  Instruction *same = import_same_reference(call->builder, call->arguments[0], call->arguments[1]);
  return call->detail ? same : build(call->builder, OP_NOT, same->type, same, NULL);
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

/* The messages of exceptions. */
static Instruction *find_message(Builder *builder, const Assembly *assembly, Instruction *name) {
  const char *text = name->op == OP_STRING
                         ? resources_find_string(builder->function->arena, &assembly->image, *name->characters)
                         : NULL;
  return text ? build_string(builder, text) : name;
}

static Instruction *resource_string(const Call *call) {
  return find_message(call->builder, call->method->owner->assembly, call->arguments[0]);
}

/* F#'s compiler has inlined the same into FSharp.Core, as resources.GetString(name, CultureInfo.CurrentUICulture). */
static Instruction *inlined_resource(const Call *call) {
  const Assembly *caller = call->builder->function->method->owner->assembly;
  if (!text_equal(caller->name, FSHARP_CORE)) return NULL;
  return call->method->parameters.count ? find_message(call->builder, caller, call->arguments[1]) : constant(call);
}

static Instruction *require(const Call *call) {
  Builder *builder = call->builder;
  Instruction *holds = build_coerce(builder, call->arguments[0], builder->universe->boolean);
  build_check(builder, (HybFaultKind)call->detail, holds, call->arguments[1], call->arguments[2]);
  return build_constant(builder, call->result, 0);
}

/* .NET's indexer would not tell the index and the length. Its own code keeps that, for no user can act on them. */
static Instruction *span_element(const Call *call) {
  Builder *builder = call->builder;
  if (builder->function->is_library) return NULL;
  Type *span = call->method->owner;
  Instruction *self = build_coerce(builder, call->arguments[0], type_reference_to(span));
  Instruction *index = build_coerce(builder, call->arguments[1], builder->universe->int32);
  Instruction *length = build_load(builder, build_field(builder, self, type_find_field(span, "_length")));
  Instruction *place = import_widen(builder, index, true);
  build_check(builder, HYB_FAULT_INDEX, build_compare(builder, OP_LESS, place, import_widen(builder, length, true)),
              index, length);
  Instruction *first = build_load(builder, build_field(builder, self, type_find_field(span, "_reference")));
  return build(builder, OP_ADVANCE, first->type, first, build_convert(builder, place, builder->universe->int64));
}

static const Expansion expansions[] = {
    {"System.Span`1", "get_Item", span_element, 0},
    {"System.ReadOnlySpan`1", "get_Item", span_element, 0},
    {OURS("Bounds"), "RequireIndex", require, HYB_FAULT_INDEX},
    {OURS("Bounds"), "RequireFit", require, HYB_FAULT_OVERFLOW},
    {OURS("Bounds"), "RequireBound", require, HYB_FAULT_SLICE},
    {OURS("KernelContext"), "get_InKernel", constant, true},
    {PRIMITIVE, "LoadVolatile", access_volatile, 0},
    {PRIMITIVE, "StoreVolatile", access_volatile, 0},
    {UNSAFE, "As", reinterpret_as, 0},
    {UNSAFE, "AsRef", reinterpret, 0},
    {UNSAFE, "AsPointer", reinterpret, 0},
    {UNSAFE, "Add", advance, 0},
    {UNSAFE, "AddByteOffset", count_bytes, 0},
    {UNSAFE, "SubtractByteOffset", count_bytes, 0},
    {UNSAFE, "ByteOffset", count_bytes, 0},
    {UNSAFE, "NullRef", constant, 0},
    {UNSAFE, "SkipInit", constant, 0},
    {HELPERS, "IsBitwiseEquatable", constant, false},
    {HELPERS, "IsKnownConstant", constant, false},
    {HELPERS, "EnsureSufficientExecutionStack", constant, 0},
    {"System.String", "FastAllocateString", allocate_string, 0},
    {PRIMITIVE, "AllocateString", allocate_string, 0},
    {PRIMITIVE, "AddressOf", address_of, 0},
    {"Microsoft.FSharp.Core.SR", "GetString", resource_string, 0},
    {"System.Resources.ResourceManager", "GetString", inlined_resource, 0},
    {"System.Globalization.CultureInfo", "get_CurrentUICulture", inlined_resource, 0},
    {"System.SR", "GetResourceString", resource_string, 0},
    {"System.Exception", "GetMessageFromNativeResources", constant, 0},
    {"System.Exception", "IsImmutableAgileException", constant, false},
    {"System.Runtime.InteropServices.Marshal", "GetLastPInvokeError", constant, 0}, /* a kernel calls no DllImport */
    {"System.SR", "UsingResourceKeys", constant, false},
    {"System.Runtime.InteropServices.Marshal", "SetLastPInvokeError", last_native_error, 0},
    {"System.Object", ".ctor", constant, 0},
    {"System.Object", "ReferenceEquals", same_reference, true},
    {"System.Type", "op_Equality", same_reference, true},
    {"System.Type", "op_Inequality", same_reference, false},
    {0},
};

/* Each table has one say. */
static Instruction *expand_by_tables(Call *call) {
  const Method *method = call->method;
  static const Expansion *const tables[] = {expansions,        array_expansions,  delegate_expansions,
                                            launch_expansions, struct_expansions, type_expansions,
                                            text_expansions,   regex_expansions,  thread_expansions};
  for (int i = 0; i < COUNT_OF(tables); i++) {
    const Expansion *row = tables[i];
    while (row->type && !((!row->method || text_equal(row->method, method->name)) && type_is(method->owner, row->type)))
      row++;
    call->detail = row->detail;
    Instruction *result = row->type ? row->handler(call) : NULL;
    if (result) return result;
  }
  return NULL;
}

bool import_asks_for_hardware(const Method *method) {
  const Type *owner = method->owner;
  if (text_equal(method->name, "get_IsHardwareAccelerated")) return true;
  return text_equal(method->name, "get_IsSupported") &&
         text_starts_with(owner->full_name, "System.Runtime.Intrinsics.") && !owner->arguments.count;
}

Instruction *import_expansion(Builder *builder, Method *method, Instruction **arguments) {
  if (!method->owner->assembly->is_library) return NULL;
  Call call = {
      builder, method, arguments, method->signature.result, method->arguments.count ? method->arguments.items[0] : NULL,
      0};
  if (import_asks_for_hardware(method)) {
    Instruction *answer = x86_answer(&call);
    return answer ? answer : constant(&call);
  }
  Instruction *of_type = import_type_member(&call);
  if (of_type) return of_type;
  Instruction *on_vectors = vectors_expand(&call);
  if (!on_vectors) on_vectors = x86_expand(&call);
  if (on_vectors) return on_vectors;
  Instruction *result = expand_by_tables(&call);
  return result ? result : import_tracing(builder, method, arguments);
}
