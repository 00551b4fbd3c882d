/* array_expansions.c: the shape of arrays, their literals, and what they can hold. */
#include "import/expansions.h"

#include "types/layout.h"
#include "types/types.h"

enum { BOUND_LENGTH, BOUND_UPPER, BOUND_LOWER };

static Instruction *array_argument(const Call *call) {
  Instruction *array = instruction_strip_casts(call->arguments[0]);
  if (array->op == OP_BOX_ARRAY) array = instruction_resolve(OPERAND(array, 0));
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

static Instruction *length_on(Builder *builder, Instruction *array, int axis) {
  Instruction *length =
      build_draft(builder, array->type->rank > 1 ? OP_DIMENSION : OP_LENGTH, builder->universe->int32, array, NULL);
  length->integer = axis;
  return build_finish(builder, length);
}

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
    Instruction *candidate = length_on(builder, array, i);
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

static Instruction *new_array_like(const Call *call) {
  Builder *builder = call->builder;
  Instruction **lengths = NEW_ARRAY(builder->function->arena, Instruction *, call->generic->rank);
  for (int axis = 0; axis < call->generic->rank; axis++) lengths[axis] = length_on(builder, call->arguments[0], axis);
  return import_new_array(builder, call->generic, lengths);
}

/* Only the overloads that list the lengths, for a constant type. */
static Instruction *create_array(const Call *call) {
  Type *element = import_constant_type(call->arguments[0]);
  TypeList parameters = call->method->parameters;
  if (!element || element->kind == TYPE_VOID || LIST_LAST(parameters)->kind != TYPE_INT32) return NULL;
  Builder *builder = call->builder;
  Function *check = program_helper(builder->program, "UntypedArrays", "RequireLength", NULL);
  for (int i = 1; i < parameters.count; i++) build_call(builder, check, &call->arguments[i]);
  return import_new_array(builder, type_array_of(element, parameters.count - 1), call->arguments + 1);
}

static Instruction *new_array_box(const Call *call) {
  return build_reference_box(call->builder, call->arguments[0], call->generic);
}

static Instruction *may_need_boxes(const Call *call) {
  return build_constant(call->builder, call->result, import_may_need_boxes(call->generic));
}

static Instruction *can_hold(const Call *call) {
  return import_array_test(call->builder, FUNCTION_CAN_HOLD, call->arguments[0], call->arguments[1]);
}

static Instruction *can_copy(const Call *call) {
  Instruction *source_type = build(call->builder, OP_TYPE_ID, call->builder->universe->int32, call->arguments[0], NULL);
  return import_array_test(call->builder, FUNCTION_CAN_COPY, call->arguments[1], source_type);
}

const Expansion array_expansions[] = {
    {PRIMITIVE, "CanHold", can_hold, 0},
    {PRIMITIVE, "CanCopy", can_copy, 0},
    {PRIMITIVE, "NewArrayLike", new_array_like, 0},
    {PRIMITIVE, "NewArrayBox", new_array_box, 0},
    {PRIMITIVE, "MayNeedBoxes", may_need_boxes, 0},
    {"System.Array", "CreateInstance", create_array, 0},
    {HELPERS, "InitializeArray", initialize_array, 0},
    {HELPERS, "CreateSpan", create_span, 0},
    {"System.Runtime.InteropServices.MemoryMarshal", "GetArrayDataReference", array_start, 0},
    {"System.Array", "get_Length", array_length, 0},
    {"System.Array", "get_LongLength", array_length, 0},
    {"System.Array", "get_NativeLength", array_length, 0},
    {"System.Array", "get_Rank", array_rank, 0},
    {"System.Array", "GetLength", array_bound, BOUND_LENGTH},
    {"System.Array", "GetLongLength", array_bound, BOUND_LENGTH},
    {"System.Array", "GetUpperBound", array_bound, BOUND_UPPER},
    {"System.Array", "GetLowerBound", array_bound, BOUND_LOWER},
    {0},
};
