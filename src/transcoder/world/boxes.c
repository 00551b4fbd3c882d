/* boxes.c: the dispatchers behind the kernel library's boxes of arrays and delegates. */
#include "world/dispatch.h"

#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"

void boxes_build_choice(World *world, Builder *builder) {
  Instruction *value = builder->function->parameters.items[0];
  Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, value, NULL);
  TypeList types = covariance_types_of(world, value->type);
  FOR_EACH (type, types) {
    if (type == value->type) continue;
    Block *otherwise = dispatch_open_case(builder, dispatch_has_type(builder, id, type));
    build_return(builder, build_reference_box(builder, value, type));
    builder->block = otherwise;
  }
  build_return(builder, build_constant(builder, builder->function->result, 0));
}

void boxes_build_invocation(Builder *builder) {
  Function *function = builder->function;
  Type *int32 = builder->universe->int32;
  Instruction *list = function->parameters.items[0];
  Instruction *items = build_load(builder, build_field(builder, list, type_find_field(list->type, "Items")));
  Instruction *counter = build_spill(builder, build_int32(builder, 0));
  Block *body = block_new(function), *latch = block_new(function), *end = block_new(function);
  build_jump(builder, body);
  builder->block = body;
  Instruction *index = build_load(builder, counter);
  Instruction **arguments = NEW_ARRAY(function->arena, Instruction *, function->parameters.count);
  FOR_EACH (parameter, function->parameters) arguments[parameter_index] = parameter;
  arguments[0] = build_load(builder, build(builder, OP_ELEMENT, type_reference_to(function->subject), items, index));
  Instruction *result = build_call(builder, program_delegate_call(builder->program, function->subject), arguments);
  Instruction *next = build(builder, OP_ADD, int32, index, build_int32(builder, 1));
  build_store(builder, counter, next);
  build_branch(builder, build_compare(builder, OP_LESS, next, build(builder, OP_LENGTH, int32, items, NULL)), latch,
               end);
  builder->block = latch;
  build_jump(builder, body);
  builder->block = end;
  build_return(builder, result);
}

static void add_if_accepted(World *world, Type *type, Type *wanted) {
  if (type_is_assignable(type, wanted)) world_add_tested_type(world, type_reference_box_of(type));
}

void boxes_add_tested(World *world, Type *wanted) {
  if (type_needs_box(wanted)) add_if_accepted(world, wanted, wanted);
  if (wanted->kind != TYPE_ARRAY && !type_is(wanted, "System.Array")) return;
  FOR_EACH (array, world->host->arrays) add_if_accepted(world, array, wanted);
  /* An array of enums is also one of their integers, and of other enums of that size. */
  if (wanted->kind != TYPE_ARRAY || !type_is_integer(wanted->element)) return;
  FOR_EACH (type, world->host->types)
    if (type->is_enum) add_if_accepted(world, type_array_of(type, wanted->rank), wanted);
}
