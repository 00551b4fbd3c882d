/* covariance.c: what an array takes when it stands in for one of a base type (ECMA-335 III.4.27). There is a case for
 * each narrower array that kernels or the host make. The host may also pass types that the build has not seen; it
 * checks what was stored with those when it copies its arrays back. */
#include "world/dispatch.h"

#include "types/hierarchy.h"
#include "types/types.h"

static bool contains(TypeList types, const Type *wanted) {
  FOR_EACH (type, types)
    if (type == wanted) return true;
  return false;
}

static void add_variants(TypeList *variants, TypeList candidates, Type *type) {
  FOR_EACH (candidate, candidates) {
    bool is_stored_alike =
        type->kind != TYPE_ARRAY || (candidate->element->kind == type->element->kind &&
                                     type_needs_box(candidate->element) == type_needs_box(type->element));
    if (is_stored_alike && type_is_assignable(candidate, type) && !contains(*variants, candidate))
      LIST_PUSH(type->universe->arena, *variants, candidate);
  }
}

/* The type itself comes first. */
static TypeList arrays_of(const World *world, Type *type) {
  TypeList arrays = type_list_of(type);
  add_variants(&arrays, world->arrays, type);
  FOR_EACH (place, world->program->host_types) {
    if (place->kind != TYPE_ARRAY) continue;
    if (type_is_assignable(type, place))
      add_variants(&arrays, world->host->arrays, type);
    else if (place->element->kind == type->element->kind && type_is_assignable(place, type)) {
      add_variants(&arrays, type_list_of(place), type);
      add_variants(&arrays, world->host->arrays, place);
    }
  }
  return arrays;
}

TypeList covariance_types_of(const World *world, Type *type) {
  if (type->kind == TYPE_CLASS) return world_objects_of(world, type);
  if (type->kind == TYPE_ARRAY) return arrays_of(world, type);
  TypeList delegates = type_list_of(type);
  FOR_EACH (target, world->program->delegate_targets)
    if (target.type->kind == TYPE_DELEGATE) add_variants(&delegates, type_list_of(target.type), type);
  return delegates;
}

/* Array.Copy refuses at once only arrays that can have no element in common. */
static bool may_share_elements(Type *first, Type *second) {
  return type_is_assignable(first, second) || type_is_assignable(second, first) || type_is_interface(first->element) ||
         type_is_interface(second->element);
}

static TypeList accepted_by(Type *array, TypeList operands, bool copies) {
  TypeList accepted = copies || array->element->kind == TYPE_CLASS ? (TypeList){0} : type_list_of(array->element);
  FOR_EACH (type, operands) {
    bool fits = copies ? may_share_elements(type, array) : type_is_assignable(type, array->element);
    if (fits && !contains(accepted, type)) LIST_PUSH(array->universe->arena, accepted, type);
  }
  return accepted;
}

static void accept_if(Builder *builder, Instruction *condition) {
  Block *otherwise = dispatch_open_case(builder, condition);
  build_return(builder, build_int32(builder, true));
  builder->block = otherwise;
}

static void add_cases(World *world, Builder *builder, TypeList arrays) {
  Function *function = builder->function;
  Type *boolean = builder->universe->boolean;
  bool copies = function->kind == FUNCTION_CAN_COPY;
  Instruction *array_id = function->parameters.items[0], *operand = function->parameters.items[1];
  accept_if(builder, dispatch_has_type(builder, array_id, function->subject));
  if (!copies) accept_if(builder, build_is_null(builder, operand));
  TypeList operands = copies ? arrays : covariance_types_of(world, operand->type);
  Instruction *id = copies ? operand : build(builder, OP_TYPE_ID, builder->universe->int32, operand, NULL);
  Instruction *is_known = dispatch_is_one_of(builder, id, operands);
  FOR_EACH (array, arrays) {
    if (array == function->subject) continue;
    Block *otherwise = dispatch_open_case(builder, dispatch_has_type(builder, array_id, array));
    Instruction *fits = dispatch_is_one_of(builder, id, accepted_by(array, operands, copies));
    /* What the build has not seen is not of a sealed class that it has seen. */
    bool is_decided = !copies && type_is_exact(array->element) && contains(world->program->host_types, array->element);
    if (!is_decided && !copies && contains(world->arrays, array))
      dispatch_require_known(builder, id, build(builder, OP_OR, boolean, fits, is_known));
    else if (!is_decided)
      fits = build(builder, OP_OR, boolean, fits, build(builder, OP_NOT, boolean, is_known, NULL));
    build_return(builder, fits);
    builder->block = otherwise;
  }
}

void covariance_build_test(World *world, Builder *builder) {
  TypeList arrays = arrays_of(world, builder->function->subject);
  if (arrays.count > 1) add_cases(world, builder, arrays);
  build_return(builder, build_int32(builder, true));
}
