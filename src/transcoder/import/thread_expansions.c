/* thread_expansions.c: locks, atomic operations on references, and what else .NET has for threads. */
#include "import/expansions.h"

#include "ir/exceptions.h"
#include "types/members.h"
#include "types/types.h"
#include "types/universe.h"

/* The method of the kernel library's Locks that takes a handle in place of the object. */
static Method *method_on_handle(const Method *method) {
  Type *locks = universe_helper_type(method->owner->universe, "Locks");
  TokenList tokens = type_methods_named(locks, method->name);
  FOR_EACH (token, tokens) {
    Method *candidate = method_instance(locks, token, (TypeList){0});
    bool matches = candidate->parameters.count == method->parameters.count;
    for (int i = 1; matches && i < method->parameters.count; i++)
      matches = candidate->parameters.items[i] == method->parameters.items[i];
    if (matches) return candidate;
  }
  return NULL;
}

static Instruction *is_box(Builder *builder, Instruction *object, Type *box) {
  return import_truth(builder, build_call(builder, program_type_test(builder->program, object->type, box), &object));
}

/* An array or a Type gets a new box each time, so the lock belongs to what the box holds. */
static Instruction *is_array_box(Builder *builder, Instruction *object) {
  Universe *universe = builder->universe;
  if (!import_may_hold_array(object->type)) return build_constant(builder, universe->boolean, false);
  Instruction *array = is_box(builder, object, universe_helper_type(universe, "ArrayBox"));
  return build(builder, OP_OR, array->type, array,
               is_box(builder, object, type_reference_box_of(universe_core_type(universe, "System.Type"))));
}

static Instruction *require_object(Builder *builder, Instruction *object, Instruction *name) {
  return build_call(builder, program_helper(builder->program, "Locks", "RequireObject", NULL),
                    (Instruction *[]){build_is_null(builder, object), name});
}

/* Lazy and ThreadLocal test their factories so, which need no box for it. */
static Instruction *require_delegate(const Call *call) {
  Instruction *value = instruction_strip_casts(call->arguments[0]);
  return value->type->kind == TYPE_DELEGATE ? require_object(call->builder, value, call->arguments[1]) : NULL;
}

/* Every Lazy has this path, whether or not its type has the constructor. */
static Instruction *lazy_default(const Call *call) {
  if (type_is_value(call->generic) || type_find_method(call->generic, ".ctor", 0)) return NULL;
  return build_call(call->builder, program_helper(call->builder->program, "Threads", "Unmade", call->generic), NULL);
}

static Instruction *on_lock(const Call *call) {
  Builder *builder = call->builder;
  Method *method = method_on_handle(call->method);
  if (!method) return NULL;
  Instruction *object = instruction_strip_casts(call->arguments[0]);
  if (object->type->kind == TYPE_DELEGATE)
    return build_unsupported(builder, call->result, DIAGNOSTIC_DELEGATE, "a kernel cannot lock a delegate");
  if (object->type->kind == TYPE_NULL) object = build_coerce(builder, object, builder->universe->object);
  /* The way out of a `lock` has no test, which would hide that it does nothing else. */
  bool exits = text_equal(method->name, "Exit");
  if (!exits) require_object(builder, object, build_string(builder, "obj"));
  if (!exits && object->type == builder->universe->object)
    build_call(builder, program_helper(builder->program, "Delegates", "RequireLockable", NULL), &object);
  Instruction *handle = build_intrinsic(builder, INTRINSIC_FIND_LOCK, builder->universe->int64,
                                        OPERANDS(object, is_array_box(builder, object), build_int32(builder, 0)));
  if (exits)
    return build_call(builder, program_helper(builder->program, "Locks", "ExitObject", NULL),
                      (Instruction *[]){handle, build_is_null(builder, object)});
  Instruction **arguments = NEW_ARRAY(builder->function->arena, Instruction *, method->parameters.count);
  arguments[0] = handle;
  for (int i = 1; i < method->parameters.count; i++) arguments[i] = call->arguments[i];
  return import_direct_call(builder, method, arguments);
}

/* .NET takes each reference for an object, but arrays and delegates are wider. */
static Instruction *on_reference(const Call *call) {
  if (!type_is_nullable_reference(call->result)) return NULL;
  const char *name = text_format(call->builder->function->arena, "%sReferences", call->method->name);
  return build_call(call->builder, program_helper(call->builder->program, "Atomics", name, call->result),
                    call->arguments);
}

static Instruction *nothing(const Call *call) {
  return build_constant(call->builder, call->result, 0);
}

/* What .NET's own classes would tell a listener is of no use from a kernel. */
static Instruction *is_traced(const Call *call) {
  return import_is_users(call->builder) ? NULL : nothing(call);
}

static Instruction *plain_pool(const Call *call) {
  const Type *user = call->builder->function->method->owner;
  if (import_is_users(call->builder) || text_starts_with(user->full_name, "System.Buffers.")) return NULL;
  Type *pool = type_instantiate(universe_helper_type(user->universe, "PlainPool`1"), call->method->owner->arguments);
  return build_draft(call->builder, OP_SINGLETON, pool, NULL, NULL);
}

static Instruction *note_loop_state(const Call *call) {
  if (!text_equal(call->method->name, ".ctor")) method_add_need(call->builder->program, NULL, NEED_LOOP_STATE);
  return NULL;
}

const Expansion thread_expansions[] = {
    {"System.Threading.Lock", ".ctor", nothing, 0},
    {"System.Threading.Lock", NULL, on_lock, 0},
    {"System.Threading.Monitor", NULL, on_lock, 0},
    {"System.Threading.Interlocked", "CompareExchange", on_reference, 0},
    {"System.Threading.Interlocked", "Exchange", on_reference, 0},
    {"System.ArgumentNullException", "ThrowIfNull", require_delegate, 0},
    {"System.LazyHelper", "CreateViaDefaultConstructor", lazy_default, 0},
    {"System.Diagnostics.Tracing.EventSource", "IsEnabled", is_traced, 0},
    {"System.Diagnostics.Debugger", "NotifyOfCrossThreadDependency", nothing, 0},
    {"System.Buffers.ArrayPool`1", "get_Shared", plain_pool, 0},
    {KERNEL_LIBRARY ".LoopState", NULL, note_loop_state, 0},
    {0},
};
