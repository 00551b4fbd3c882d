/* operations.c: one instruction for a gang. What is uniform or has a stride stays the scalar instruction; what has no
 * vector form in hybridizer/simd/ is that instruction for one lane after another. */
#include "vectorise/lowering.h"

#include "types/types.h"

static Instruction *scalar_copy(Lowering *lowering, const Instruction *source) {
  Instruction *copy = instruction_copy(lowering->builder.function, source);
  copy->variable = NULL;
  /* It may now be computed for a lane that is idle. */
  if (lowering->uniformity->varies[source->id] || uniformity_divergence(lowering->uniformity, source->block))
    copy->flags &= ~FLAG_NO_OVERFLOW;
  if (source->op == OP_CALL) copy->callee = prepare_original(lowering->vectoriser, source->callee);
  return copy;
}

Instruction *lowering_scalar(Lowering *lowering, const Instruction *source) {
  Instruction *copy = scalar_copy(lowering, source);
  for (int i = 0; i < copy->operands.count; i++) OPERAND(copy, i) = lowering_operand(lowering, source, i);
  instruction_insert(copy, lowering->builder.block, NULL);
  return copy;
}

static const char *name_of(Arena *arena, const Instruction *value) {
  const char *name = value->variable ? value->variable->text : value->op == OP_PARAMETER ? value->text : NULL;
  return text_format(arena, "own %s", name ? name : "value");
}

/* `runner` has PROPERTY_RUNS_SCALAR. */
static Instruction *run_scalar(Lowering *lowering, const Instruction *source, IntrinsicId runner, Instruction *mask,
                               Type *type) {
  Builder *builder = &lowering->builder;
  Instruction *scalar = scalar_copy(lowering, source);
  scalar->users = source->users;
  Instruction **operands = NEW_ARRAY(lowering->arena, Instruction *, source->operands.count + 2), **next = operands;
  *next++ = mask;
  FOR_EACH (operand, source->operands) {
    if (operand->op == OP_CONSTANT || operand->op == OP_STRING) {
      OPERAND(scalar, operand_index) = lowering_value(lowering, operand);
      continue;
    }
    *next++ = lowering_mixed(lowering, source, operand_index);
    OPERAND(scalar, operand_index) = instruction_new(builder->function, OP_PARAMETER, operand->type);
    OPERAND(scalar, operand_index)->text = name_of(lowering->arena, operand);
  }
  Instruction *call = lowering_add(lowering, runner, type, operands);
  call->scalar = scalar;
  if (source->op == OP_CALL) call->callee = scalar->callee;
  return call;
}

/* For one of the functions in simd/survivors.h. */
static Instruction *attempt(Lowering *lowering, const Instruction *source, IntrinsicId runner, Type *type) {
  Instruction *result = run_scalar(lowering, source, runner, lowering->mask, type);
  control_drop_failed(lowering);
  return result;
}

static Instruction *visit_lanes(Lowering *lowering, const Instruction *source, Type *type) {
  return lowering->survives ? attempt(lowering, source, INTRINSIC_GANG_ATTEMPT_EACH, type)
                            : run_scalar(lowering, source, INTRINSIC_GANG_EACH_LANE, lowering->mask, type);
}

Instruction *lowering_each_lane(Lowering *lowering, const Instruction *source) {
  /* A user's function may return another type than its C# twin, and only a result that is used gets cast. */
  if (instruction_is_foreign(source) && !source->users.count) {
    Instruction *call = visit_lanes(lowering, source, lowering->builder.universe->nothing);
    call->scalar->type = call->type;
    return call;
  }
  Instruction *results = visit_lanes(lowering, source, type_varying_of(source->type));
  if (source->type->kind == TYPE_VOID || lowering->strides[source->id]) return results;
  return lowering_add(lowering, INTRINSIC_GANG_FIRST_VALUE, source->type, OPERANDS(results, lowering->mask));
}

/* Takes the one or two operands of a check, and then the mask. */
static Instruction *masked_check(Lowering *lowering, IntrinsicId id, Type *type, Instruction *first,
                                 Instruction *second) {
  return lowering_add(lowering, id, type,
                      second ? OPERANDS(first, second, lowering->mask) : OPERANDS(first, lowering->mask));
}

/* The thread's index is that of the gang's first lane, which may be idle. */
static Instruction *lower_uniform(Lowering *lowering, const Instruction *source) {
  if (lowering->survives) return attempt(lowering, source, INTRINSIC_GANG_ATTEMPT_ONCE, source->type);
  bool is_for_all = lowering->is_kernel && !uniformity_divergence(lowering->uniformity, source->block);
  if (!lowering->vectoriser->has_threads || is_for_all || !(instruction_effects(source) & EFFECT_FAULTS))
    return lowering_scalar(lowering, source);
  if (!opcode_is(source->op, CLASS_OPERAND_CHECK))
    return run_scalar(lowering, source, INTRINSIC_GANG_FIRST_LANE, lowering->mask, source->type);
  Instruction *first = lowering_operand(lowering, source, 0);
  return masked_check(lowering, intrinsic_gang_form_of(source->op), NULL, first,
                      source->operands.count > 1 ? lowering_operand(lowering, source, 1) : NULL);
}

/* The intrinsic on the source's operands as vectors, and then on `last` unless that is null. */
static Instruction *on_vectors(Lowering *lowering, const Instruction *source, IntrinsicId id, Instruction *last) {
  Builder *builder = &lowering->builder;
  Instruction *native = build_intrinsic_draft(builder, id, type_varying_of(source->type));
  native->field = source->field;
  for (int i = 0; i < source->operands.count; i++)
    build_add_operand(builder, native, lowering_vector(lowering, source, i));
  build_add_operand(builder, native, last);
  return build_finish(builder, native);
}

static bool is_aggregate(const Type *type) {
  return type->kind == TYPE_ARRAY || type->kind == TYPE_DELEGATE;
}

static Instruction *lower_division(Lowering *lowering, const Instruction *source, Type *type) {
  bool is_quotient = source->op == OP_DIVIDE;
  Instruction *divisor = OPERAND(source, 1);
  if (!type_is_integer(source->type)) return lowering_each_lane(lowering, source);
  if (divisor->op == OP_CONSTANT && divisor->integer > 0)
    return lowering_add(lowering,
                        is_quotient ? INTRINSIC_GANG_DIVIDE_BY_CONSTANT : INTRINSIC_GANG_REMAINDER_BY_CONSTANT, type,
                        OPERANDS(lowering_vector(lowering, source, 0), lowering_value(lowering, divisor)));
  if (type_scalar_size(source->type) != sizeof(int32_t)) return lowering_each_lane(lowering, source);
  Instruction *dividend = lowering_vector(lowering, source, 0);
  return lowering_add(lowering, is_quotient ? INTRINSIC_GANG_DIVIDE_INTEGERS : INTRINSIC_GANG_REMAINDER_INTEGERS, type,
                      OPERANDS(dividend, lowering_mixed(lowering, source, 1), lowering->mask));
}

static Instruction *lower_binary(Lowering *lowering, const Instruction *source, Type *type) {
  Opcode op = source->op;
  if (is_aggregate(OPERAND(source, 0)->type)) return lowering_each_lane(lowering, source);
  if (op == OP_REMAINDER || (op == OP_DIVIDE && !type_is_float(source->type)))
    return lower_division(lowering, source, type);
  Instruction *first = (opcode_is(op, CLASS_SHIFT) ? lowering_vector : lowering_mixed)(lowering, source, 0);
  return lowering_binary(lowering, type, op, first, lowering_mixed(lowering, source, 1));
}

static Instruction *lower_conversion(Lowering *lowering, const Instruction *source) {
  Type *from = OPERAND(source, 0)->type, *to = source->type;
  if (type_same_storage(from, to)) return lowering_vector(lowering, source, 0);
  bool saturates = type_is_float(from) && type_is_integer(to) && to->kind != TYPE_BOOL;
  IntrinsicId id = is_aggregate(to) ? INTRINSIC_BIT_CAST : saturates ? INTRINSIC_GANG_SATURATE : INTRINSIC_GANG_CONVERT;
  return on_vectors(lowering, source, id, NULL);
}

/* If `test` says that the check may fail, the lanes make it one by one. */
static Instruction *attempt_check(Lowering *lowering, const Instruction *source, IntrinsicId test, Instruction *first,
                                  Instruction *second) {
  Instruction *suspicion = masked_check(lowering, test, lowering->builder.universe->boolean, first, second);
  Block *rest = control_open_failure(lowering, suspicion);
  run_scalar(lowering, source, INTRINSIC_GANG_ATTEMPT_CHECKS, lowering->mask, NULL);
  control_close_failure(lowering, rest);
  return NULL;
}

static Instruction *lower_check(Lowering *lowering, const Instruction *source) {
  if (source->op == OP_CHECK) {
    if (lowering->survives)
      return attempt_check(lowering, source, INTRINSIC_GANG_MAY_FAIL_CHECK, lowering_mixed(lowering, source, 0), NULL);
    Instruction *failing = lowering_without(lowering, lowering->mask, lowering_vector(lowering, source, 0));
    return run_scalar(lowering, source, INTRINSIC_GANG_FAIL_IF, failing, NULL);
  }
  bool has_one_array = source->op == OP_CHECK_INDEX && !lowering_stride(lowering, source, 0);
  bool is_run =
      has_one_array && lowering_stride(lowering, source, 1) == 1 && type_scalar_size(OPERAND(source, 1)->type) == 4;
  bool is_scalar = is_run || !lowering->uniformity->varies[source->id];
  Instruction *operands[2] = {0};
  for (int i = 0; i < source->operands.count; i++)
    operands[i] = (is_scalar || (has_one_array && i == 0) ? lowering_operand : lowering_vector)(lowering, source, i);
  if (!lowering->survives)
    return masked_check(lowering, is_run ? INTRINSIC_GANG_CHECK_INDICES : intrinsic_gang_form_of(source->op), NULL,
                        operands[0], operands[1]);
  static const IntrinsicId tests[] = {[OP_CHECK_NULL] = INTRINSIC_GANG_MAY_FAIL_CHECK_NULL,
                                      [OP_CHECK_INDEX] = INTRINSIC_GANG_MAY_FAIL_CHECK_INDEX,
                                      [OP_CHECK_DIVISION] = INTRINSIC_GANG_MAY_FAIL_CHECK_DIVISION};
  return attempt_check(lowering, source, is_run ? INTRINSIC_GANG_MAY_FAIL_CHECK_INDICES : tests[source->op],
                       operands[0], operands[1]);
}

static Instruction *lower_native(Lowering *lowering, const Instruction *source) {
  if (instruction_is_intrinsic(source, INTRINSIC_ATOMIC_ADD) && !source->users.count &&
      !lowering_stride(lowering, source, 0)) {
    Instruction *counter = lowering_operand(lowering, source, 0);
    return lowering_add(lowering, INTRINSIC_GANG_ATOMIC_ADD, NULL,
                        OPERANDS(counter, lowering_vector(lowering, source, 1), lowering->mask));
  }
  if (instruction_is_intrinsic(source, INTRINSIC_ADD_TO_TOTAL))
    return lowering_add(lowering, INTRINSIC_GANG_ADD_TO_TOTAL, NULL,
                        OPERANDS(lowering_operand(lowering, source, 0), lowering_vector(lowering, source, 1),
                                 lowering_operand(lowering, source, 2), lowering->mask));
  if (!source->intrinsic->gang_spelling) return lowering_each_lane(lowering, source);
  return on_vectors(lowering, source, (IntrinsicId)(source->intrinsic - intrinsics),
                    instruction_has(source, PROPERTY_MASKED) ? lowering->mask : NULL);
}

static Instruction *lower_call(Lowering *lowering, const Instruction *source) {
  Vectoriser *vectoriser = lowering->vectoriser;
  if (!uniformity_call_varies(&vectoriser->analysis, lowering->uniformity, source))
    return lower_uniform(lowering, source);
  if (prepare_original(vectoriser, source->callee) == source->callee || !schedule_is_possible(source->callee))
    return lowering_each_lane(lowering, source);
  Builder *builder = &lowering->builder;
  int *strides = NEW_ARRAY(lowering->arena, int, source->operands.count);
  for (int i = 0; i < source->operands.count; i++) strides[i] = lowering_stride(lowering, source, i);
  Function *callee =
      variant_of_function(vectoriser, uniformity_of_callee(&vectoriser->analysis, lowering->uniformity, source),
                          strides, lowering->survives);
  Instruction *call = build_draft(builder, OP_CALL, callee->result, NULL, NULL);
  call->callee = callee;
  for (int i = 0; i < source->operands.count; i++)
    build_add_operand(builder, call, lowering_operand(lowering, source, i));
  build_add_operand(builder, call, lowering->mask);
  call = build_finish(builder, call);
  if (lowering->survives) control_drop_failed(lowering);
  return call;
}

static Instruction *lower_vector(Lowering *lowering, const Instruction *source) {
  Opcode op = source->op;
  Type *type = type_varying_of(source->type);
  if (opcode_is(op, CLASS_BINARY | CLASS_COMPARISON)) return lower_binary(lowering, source, type);
  if (opcode_is(op, CLASS_CHECK)) return lower_check(lowering, source);
  switch (op) {
  case OP_NEGATE:
  case OP_NOT:
  case OP_SELECT:
  case OP_LENGTH: return on_vectors(lowering, source, intrinsic_gang_form_of(op), NULL);
  case OP_CONVERT: return lower_conversion(lowering, source);
  case OP_EXTRACT: return on_vectors(lowering, source, INTRINSIC_GANG_EXTRACT, NULL);
  case OP_NATIVE: return lower_native(lowering, source);
  default: return lowering_each_lane(lowering, source);
  }
}

/* On the way to a fault the thread takes the index of one lane, so the emitter must not read the gang's again there. */
static Instruction *lower_thread_index(Lowering *lowering, const Instruction *source) {
  FOR_EACH (stop, lowering->uniformity->schedule.stops)
    if (stop->must_fault) return lowering_add(lowering, INTRINSIC_GANG_THREAD_INDEX, source->type, OPERANDS(NULL));
  return lowering_scalar(lowering, source);
}

Instruction *lowering_instruction(Lowering *lowering, const Instruction *source) {
  Opcode op = source->op;
  if (lowering->lane) return (lowering->survives ? lower_uniform : lowering_scalar)(lowering, source);
  if (lowering->survives && opcode_is(op, CLASS_CHECK)) return lower_check(lowering, source);
  if (op == OP_CALL) return lower_call(lowering, source);
  if (!lowering->uniformity->varies[source->id]) return lower_uniform(lowering, source);
  if (op == OP_THREAD_VALUE) return lower_thread_index(lowering, source);
  if (op == OP_LOAD || op == OP_STORE) return lowering_access(lowering, source);
  if (source->flags & FLAG_ON_STACK) return lowering_allocation(lowering, source);
  if (opcode_is(op, CLASS_ADDRESS)) return lowering_address(lowering, source);
  return lowering->strides[source->id] == STRIDE_VARIES ? lower_vector(lowering, source)
                                                        : lower_uniform(lowering, source);
}
