/* dispatch.c: the bodies of virtual calls, delegate calls, clones and type tests: a test for each known case. */
#include "world/dispatch.h"

#include "ir/host_statics.h"
#include "types/attributes.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/stand_ins.h"
#include "types/types.h"
#include "types/universe.h"
#include "world/origins.h"
#include "world/text_uses.h"

static bool may_be_unknown(const World *world, Type *type) {
  FOR_EACH (open, world->open_types) {
    bool is_interface = type_is_interface(open) || type_is_interface(type);
    if (is_interface || type_is_assignable(open, type) || type_is_assignable(type, open)) return true;
  }
  return false;
}

Block *dispatch_open_case(Builder *builder, Instruction *condition) {
  Block *matched = block_new(builder->function), *otherwise = block_new(builder->function);
  build_branch(builder, condition, matched, otherwise);
  builder->block = matched;
  return otherwise;
}

Instruction *dispatch_has_type(Builder *builder, Instruction *id, Type *type) {
  return build_compare(builder, OP_EQUAL, id, build_type_constant(builder, type));
}

static Instruction *method_id(Builder *builder, Function *target) {
  Instruction *id = build_draft(builder, OP_METHOD_CONSTANT, builder->universe->int32, NULL, NULL);
  id->callee = target;
  return id;
}

static Instruction *has_method(Builder *builder, Instruction *id, Function *target) {
  bool is_pointer = id->type == builder->universe->int64;
  return build_compare(builder, OP_EQUAL, id,
                       is_pointer ? build_function_pointer(builder, target, NULL) : method_id(builder, target));
}

void dispatch_require_known(Builder *builder, Instruction *id, Instruction *is_known) {
  Instruction *check = build_draft(builder, OP_CHECK, NULL, is_known, id);
  check->integer = HYB_FAULT_UNKNOWN_TYPE;
  build_finish(builder, check);
}

void dispatch_end_with_fault(Builder *builder, Instruction *id) {
  dispatch_require_known(builder, id, build_constant(builder, builder->universe->boolean, false));
  build(builder, OP_UNREACHABLE, NULL, NULL, NULL);
}

static Instruction **copy_arguments(const Function *function) {
  Instruction **arguments = NEW_ARRAY(function->arena, Instruction *, function->parameters.count);
  FOR_EACH (parameter, function->parameters) arguments[parameter_index] = parameter;
  return arguments;
}

TypeList world_objects_of(const World *world, Type *type) {
  TypeList found = {0};
  FOR_EACH (object, world->objects)
    if (type_passes_test(object, type)) LIST_PUSH(world->program->arena, found, object);
  return found;
}

bool function_has_own_cases(const Function *function) {
  return function->kind == FUNCTION_VIRTUAL ||
         (function->kind == FUNCTION_INVOKE && function->subject->kind == TYPE_DELEGATE);
}

static void build_virtual_call(World *world, Builder *builder) {
  Function *function = builder->function;
  Method *declared = function->method;
  Instruction **arguments = copy_arguments(function);
  Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, arguments[0], NULL);
  TypeList types = world_objects_of(world, declared->owner);
  /* The last test is left out only on the word of the types, so a class that the flow analysis missed is a fault. */
  bool is_complete = !may_be_unknown(world, declared->owner);
  FOR_EACH (type, types) is_complete &= call_sites_allow(world, function, type);
  FOR_EACH (type, types) {
    Method *target = call_sites_allow(world, function, type) ? program_override(world->program, type, declared) : NULL;
    if (!target) continue;
    Block *otherwise = is_complete && type_index == types.count - 1
                           ? NULL
                           : dispatch_open_case(builder, dispatch_has_type(builder, id, type));
    build_return(builder, build_call(builder, program_function(world->program, target), arguments));
    if (!otherwise) return;
    builder->block = otherwise;
  }
  dispatch_end_with_fault(builder, id);
}

static bool may_come_from_host(const World *world, Type *delegate) {
  FOR_EACH (type, world->program->host_types)
    if (type->kind == TYPE_DELEGATE && type_is_assignable(type, delegate)) return true;
  return false;
}

/* The host gives a negative number to a delegate that kernels cannot call, and knows the reason by it. */
static void require_callable(Builder *builder, Instruction *id) {
  dispatch_require_known(builder, id, build_compare(builder, OP_LESS_EQUAL, build_int32(builder, 0), id));
}

static void build_delegate_call(World *world, Builder *builder) {
  Function *function = builder->function;
  Instruction **arguments = copy_arguments(function);
  bool is_pointer = function->subject->kind != TYPE_DELEGATE;
  Instruction *id =
      is_pointer ? arguments[0] : build(builder, OP_DELEGATE_METHOD, builder->universe->int32, arguments[0], NULL);
  if (!is_pointer) arguments[0] = build(builder, OP_DELEGATE_TARGET, builder->universe->object, arguments[0], NULL);
  Map done = {0};
  /* What kernels make comes first, so that it is never taken for optional. */
  for (int is_optional = 0; is_optional < 2; is_optional++) {
    FOR_EACH (target, world->program->delegate_targets) {
      bool fits = is_pointer ? target.type == function->subject : type_is_assignable(target.type, function->subject);
      if (target.is_optional != is_optional || !fits || !call_sites_allow(world, function, target.function) ||
          !map_add_pair(function->arena, &done, target.function, NULL))
        continue;
      Block *otherwise = dispatch_open_case(builder, has_method(builder, id, target.function));
      build_return(builder,
                   build_call(builder, target.function, arguments + !target_takes_object(target.function, function)));
      builder->block = otherwise;
    }
  }
  if (!is_pointer && may_come_from_host(world, function->subject)) require_callable(builder, id);
  build_refusal(builder,
                "A kernel can call a function pointer only if a kernel takes that address too, and a delegate only if "
                "the build saw it made.");
}

static Instruction *copy_object(World *world, Builder *builder, Instruction *original, Type *type) {
  Instruction *copy = build(builder, OP_NEW_OBJECT, type, NULL, NULL);
  original = build_convert(builder, original, type);
  for (Type *owner = type; owner; owner = type_base(owner)) {
    FieldList fields = type_fields(owner);
    FOR_EACH (field, fields)
      if (program_uses_field(builder->program, field))
        build_store(builder, build_field(builder, copy, field),
                    build_load(builder, build_field(builder, original, field)));
  }
  origins_note_clone(world, builder, copy, original);
  return copy;
}

static void build_clone(World *world, Builder *builder) {
  Instruction *original = builder->function->parameters.items[0];
  Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, original, NULL);
  TypeList types = world_objects_of(world, original->type);
  FOR_EACH (type, types) {
    Block *otherwise = dispatch_open_case(builder, dispatch_has_type(builder, id, type));
    build_return(builder, copy_object(world, builder, original, type));
    builder->block = otherwise;
  }
  dispatch_end_with_fault(builder, id);
}

static Instruction *known_type_id(const World *world, Builder *builder, Instruction *object) {
  Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, object, NULL);
  if (may_be_unknown(world, object->type))
    dispatch_require_known(builder, id, build_compare(builder, OP_LESS, build_int32(builder, HYB_UNKNOWN_TYPE), id));
  return id;
}

Instruction *dispatch_is_one_of(Builder *builder, Instruction *id, TypeList types) {
  Instruction *test = build_constant(builder, builder->universe->boolean, false);
  FOR_EACH (type, types) test = build(builder, OP_OR, test->type, test, dispatch_has_type(builder, id, type));
  return test;
}

/* A struct of .NET that kernels use only unboxed has an id, so the host's box of it does not come as unknown. */
static void refuse_unlisted_boxes(const World *world, Builder *builder, Instruction *id, Type *place, Type *wanted) {
  bool takes_boxes = type_is_interface(wanted) || type_is(wanted, "System.ValueType") || type_is(wanted, "System.Enum");
  if (takes_boxes && wanted->assembly->is_library && place->assembly->is_library && may_be_unknown(world, place))
    dispatch_require_known(builder, id, dispatch_is_one_of(builder, id, world_objects_of(world, place)));
}

static void return_if_null(Builder *builder, Instruction *object) {
  Block *otherwise = dispatch_open_case(builder, build_is_null(builder, object));
  build_return(builder, build_int32(builder, 0));
  builder->block = otherwise;
}

static void build_type_test(World *world, Builder *builder) {
  Instruction *object = builder->function->parameters.items[0];
  Type *wanted = builder->function->subject;
  /* The host has none of the kernel library's classes, but may have one that they replace, under an unknown id. */
  bool is_in_library = wanted->assembly == builder->universe->kernel_library;
  bool is_replacement =
      is_in_library && attributes_has(wanted->assembly, wanted->token, KERNEL_LIBRARY ".ReplacesTypeAttribute");
  bool is_ours = is_in_library && !is_replacement;
  /* The host's objects of this very type need their id: a test for a sealed one takes every other id for a no. */
  Type *exact = type_is_box(wanted) ? wanted->element : wanted;
  if (!is_in_library && !type_needs_box(exact) && may_be_unknown(world, object->type))
    world_add_tested_type(world, exact);
  if (may_be_unknown(world, object->type)) boxes_add_tested(world, exact);
  TypeList types = world_objects_of(world, wanted);
  if (!types.count && (is_ours || !may_be_unknown(world, object->type))) {
    build_return(builder, build_int32(builder, 0));
    return;
  }
  return_if_null(builder, object);
  bool is_listed = is_ours || (type_is_final(wanted) && types.count && !is_replacement);
  Instruction *id = is_listed ? build(builder, OP_TYPE_ID, builder->universe->int32, object, NULL)
                              : known_type_id(world, builder, object);
  refuse_unlisted_boxes(world, builder, id, object->type, wanted);
  build_return(builder, dispatch_is_one_of(builder, id, types));
}

static void build_is_unusual(World *world, Builder *builder) {
  Instruction *object = builder->function->parameters.items[0];
  Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, object, NULL);
  TypeList types = world_objects_of(world, object->type), others = {0};
  if (may_be_unknown(world, object->type)) dispatch_require_known(builder, id, dispatch_is_one_of(builder, id, types));
  FOR_EACH (type, types)
    if (!program_is_usual(world->program, type, object->type)) LIST_PUSH(world->program->arena, others, type);
  build_return(builder, dispatch_is_one_of(builder, id, others));
}

static void build_type_of(World *world, Builder *builder) {
  Instruction *object = builder->function->parameters.items[0], *id = known_type_id(world, builder, object);
  TypeList types = world_objects_of(world, object->type);
  FOR_EACH (type, types) {
    Type *seen = type_on_host(type);
    if (seen != type)
      id = build_select(builder, dispatch_has_type(builder, id, type), build_type_constant(builder, seen), id);
  }
  build_return(builder, id);
}

static void build_method_of(World *world, Builder *builder) {
  Type *int32 = builder->universe->int32;
  Instruction *delegate = builder->function->parameters.items[0];
  Instruction *id = build(builder, OP_DELEGATE_METHOD, int32, delegate, NULL);
  if (may_come_from_host(world, delegate->type)) require_callable(builder, id);
  FOR_EACH (target, world->program->delegate_targets) {
    if (target.function->kind != FUNCTION_VIRTUAL || !type_is_assignable(target.type, delegate->type)) continue;
    Block *otherwise = dispatch_open_case(builder, has_method(builder, id, target.function));
    Instruction *object = build(builder, OP_DELEGATE_TARGET, builder->universe->object, delegate, NULL);
    Instruction *type_id = build(builder, OP_TYPE_ID, int32, object, NULL), *chosen = id;
    TypeList types = world_objects_of(world, target.function->method->owner);
    FOR_EACH (type, types) {
      Method *override = program_override(world->program, type, target.function->method);
      if (override)
        chosen = build_select(builder, dispatch_has_type(builder, type_id, type),
                              method_id(builder, program_function(world->program, override)), chosen);
    }
    build_return(builder, chosen);
    builder->block = otherwise;
  }
  build_return(builder, id);
}

static void build_comparer_id(World *world, Builder *builder) {
  Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, builder->function->parameters.items[0], NULL);
  Instruction *result = build_int32(builder, 0);
  FOR_EACH (type, world->objects) {
    if (!type_is_default_comparer(type)) continue;
    Type *on_host = type_on_host(type);
    world_add_tested_type(world, on_host);
    Instruction *is_either = build(builder, OP_OR, builder->universe->boolean, dispatch_has_type(builder, id, type),
                                   dispatch_has_type(builder, id, on_host));
    result = build_select(builder, is_either, build_type_constant(builder, on_host), result);
  }
  build_return(builder, result);
}

void world_build_dispatcher(World *world, Function *function) {
  function->blocks.count = 0;
  Builder builder = builder_at_end(block_new(function));
  switch (function->kind) {
  case FUNCTION_VIRTUAL: build_virtual_call(world, &builder); break;
  case FUNCTION_INVOKE: build_delegate_call(world, &builder); break;
  case FUNCTION_CLONE: build_clone(world, &builder); break;
  case FUNCTION_SUPPRESS: origins_build_suppression(world, &builder); break;
  case FUNCTION_TYPE_TEST: build_type_test(world, &builder); break;
  case FUNCTION_IS_UNUSUAL: build_is_unusual(world, &builder); break;
  case FUNCTION_TYPE_OF: build_type_of(world, &builder); break;
  case FUNCTION_METHOD_OF: build_method_of(world, &builder); break;
  case FUNCTION_COMPARER_ID: build_comparer_id(world, &builder); break;
  case FUNCTION_TEXT: text_uses_build_call(&builder); break;
  case FUNCTION_SPELL: formats_build_spelling(world, &builder); break;
  case FUNCTION_FORMAT: formats_build_choice(world, &builder); break;
  case FUNCTION_BOX: boxes_build_choice(world, &builder); break;
  case FUNCTION_INVOKE_ALL: boxes_build_invocation(&builder); break;
  default: covariance_build_test(world, &builder);
  }
}

bool dispatch_is_speculative(const Instruction *call) {
  const Function *dispatcher = call->block->function;
  if (dispatcher->kind == FUNCTION_VIRTUAL) return dispatcher->method->owner->assembly->is_library;
  if (dispatcher->kind != FUNCTION_INVOKE) return dispatcher->kind == FUNCTION_FORMAT;
  FOR_EACH (target, dispatcher->program->delegate_targets)
    if (target.function == call->callee && !target.is_optional) return false;
  return true;
}
