/* fold_objects.c: folds null tests, type tests, virtual calls and delegate calls whose target is known. */
#include "ir/fold.h"

#include "types/hierarchy.h"
#include "types/stand_ins.h"
#include "types/types.h"

bool fold_is_never_null(Instruction *value) {
  value = instruction_strip_casts(value);
  switch (value->op) {
  case OP_SLOT:
  case OP_STATIC:
  case OP_DATA:
  case OP_STRING:
  case OP_SINGLETON:
  case OP_MAKE_DELEGATE:
  case OP_NEW_OBJECT:
  case OP_NEW_ARRAY:
  case OP_STACK_ALLOCATE:
  case OP_SHARED_ALLOCATE:
  case OP_FIELD: return true;
  case OP_LOAD:
  case OP_PARAMETER: return value->flags & FLAG_NOT_NULL;
  default: return false;
  }
}

Type *fold_exact_type(Instruction *reference) {
  Instruction *source = instruction_strip_casts(reference);
  Type *type = source->type;
  if (source->op == OP_NEW_OBJECT || source->op == OP_NEW_ARRAY || source->op == OP_SINGLETON ||
      source->op == OP_STRING || source->op == OP_MAKE_DELEGATE)
    return type;
  /* A string may be a Text of the kernel library, and a boxed array may have a more derived element type. */
  if (type == type->universe->string || type->kind == TYPE_NULL) return NULL;
  Type *array = type_boxed_array(type);
  return (array ? type_is_final(array) : type_is_exact(type)) ? type : NULL;
}

static Instruction *fold_null_test(Builder *builder, Instruction *comparison) {
  Instruction *value = instruction_strip_casts(OPERAND(comparison, 0));
  bool wants_null = comparison->op == OP_EQUAL;
  if (fold_is_never_null(value)) return build_constant(builder, comparison->type, !wants_null);
  if (value->op == OP_BOX_ARRAY) {
    Instruction *array = instruction_resolve(OPERAND(value, 0));
    return build_compare(builder, comparison->op, array, build_constant(builder, array->type, 0));
  }
  /* What `isinst` gives is null exactly when the test fails. */
  if (value->op != OP_SELECT) return NULL;
  instruction_resolve_operands(value);
  Instruction *test = OPERAND(value, 0);
  if (test->op != OP_CALL || test->callee->kind != FUNCTION_TYPE_TEST || !instruction_is_zero(OPERAND(value, 2)) ||
      instruction_strip_casts(OPERAND(test, 0)) != instruction_strip_casts(OPERAND(value, 1)))
    return NULL;
  return wants_null ? build(builder, OP_NOT, test->type, test, NULL) : test;
}

static Instruction *type_constant_of(Instruction *value) {
  value = instruction_strip_casts(value);
  if (value->op == OP_CONVERT) value = instruction_resolve(OPERAND(value, 0)); /* a System.Type is a type id */
  return value->op == OP_TYPE_CONSTANT ? value : NULL;
}

static Instruction *fold_equality(Builder *builder, Instruction *comparison) {
  Instruction *first = type_constant_of(OPERAND(comparison, 0)), *second = type_constant_of(OPERAND(comparison, 1));
  if (first && second)
    return build_constant(builder, comparison->type,
                          (first->subject == second->subject) == (comparison->op == OP_EQUAL));
  bool is_null_test = instruction_is_zero(OPERAND(comparison, 1)) && !type_is_value(OPERAND(comparison, 0)->type);
  return is_null_test ? fold_null_test(builder, comparison) : NULL;
}

static Instruction *fold_type_test(Builder *builder, Instruction *call) {
  Instruction *object = instruction_strip_casts(OPERAND(call, 0));
  Type *wanted = call->callee->subject, *exact = fold_exact_type(object);
  if (instruction_is_zero(object)) return build_constant(builder, call->type, false);
  if (type_passes_test(object->type, wanted))
    return build(builder, OP_NOT, call->type, build_is_null(builder, object), NULL);
  bool is_other_string = object->type == builder->universe->string && !type_is_assignable(wanted, object->type);
  return exact || is_other_string ? build_constant(builder, call->type, false) : NULL;
}

static Instruction *call_instead(Builder *builder, Instruction *call, Function *callee, int skipped) {
  Instruction *result = build_call(builder, callee, call->operands.items + skipped);
  return call->type->kind == TYPE_VOID ? result : build_coerce(builder, result, call->type);
}

static Instruction *fold_virtual_call(Builder *builder, Instruction *call) {
  Type *exact = fold_exact_type(OPERAND(call, 0));
  Method *declared = call->callee->method;
  Method *target =
      exact && type_is_assignable(exact, declared->owner) ? program_override(builder->program, exact, declared) : NULL;
  return target ? call_instead(builder, call, program_function(builder->program, target), 0) : NULL;
}

/* A call and a parallel loop both take the delegate as their first argument. */
static Instruction *fold_delegate_call(Builder *builder, Instruction *call) {
  int first = instruction_first_argument(call);
  Instruction *delegate = instruction_strip_casts(OPERAND(call, first));
  if (delegate->op != OP_MAKE_DELEGATE) return NULL;
  Function *target = delegate->callee;
  bool takes_target = target_takes_object(target, call->callee);
  OPERAND(call, first) = instruction_resolve(OPERAND(delegate, 0));
  if (call->op == OP_CALL) return call_instead(builder, call, target, !takes_target);
  Instruction *loop = instruction_copy(builder->function, call);
  loop->callee = target;
  if (target->kind == FUNCTION_METHOD) LIST_PUSH(builder->function->arena, builder->function->called_methods, target);
  loop->operands.count = first;
  if (takes_target)
    build_add_operand(builder, loop, build_coerce(builder, OPERAND(call, first), target->parameters.items[0]->type));
  return build_finish(builder, loop);
}

static Instruction *fold_call(Builder *builder, Instruction *call) {
  switch (call->callee->kind) {
  case FUNCTION_INVOKE: return fold_delegate_call(builder, call);
  case FUNCTION_VIRTUAL: return call->op == OP_CALL ? fold_virtual_call(builder, call) : NULL;
  case FUNCTION_TYPE_TEST: return fold_type_test(builder, call);
  case FUNCTION_CAN_HOLD:
  case FUNCTION_CAN_COPY:
    return OPERAND(call, 0)->subject == call->callee->subject ? build_constant(builder, call->type, true) : NULL;
  case FUNCTION_TYPE_OF: {
    Type *exact = fold_exact_type(OPERAND(call, 0));
    return exact ? build_type_constant(builder, type_on_host(exact)) : NULL;
  }
  default: return NULL;
  }
}

Instruction *fold_object_instruction(Builder *builder, Instruction *instruction) {
  switch (instruction->op) {
  case OP_EQUAL:
  case OP_NOT_EQUAL: return fold_equality(builder, instruction);
  case OP_CALL:
  case OP_PARALLEL_FOR: return fold_call(builder, instruction);
  case OP_TYPE_ID: {
    Type *exact = fold_exact_type(OPERAND(instruction, 0));
    return exact && exact->kind != TYPE_CLASS ? build_type_constant(builder, exact) : NULL;
  }
  default: return NULL;
  }
}
