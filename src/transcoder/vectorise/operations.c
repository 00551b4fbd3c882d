/* operations.c: one instruction for a gang. What is uniform or has a stride stays the scalar instruction; what has no
 * vector form in hybridizer/simd/ is that instruction for one lane after another. */
#include "vectorise/lowering.h"

#include "types/types.h"

#include <inttypes.h>
#include <string.h>

/* Those that simd/mathematics.h has under the scalar name. */
static const char plain_functions[] = " ceil copysign fabs floor rint sqrt trunc ";
/* Not cbrt and log10: libmvec misses their whole results, which programs cast to int. */
static const char masked_functions[] =
    " acos acosh asin asinh atan atan2 atanh cos cosh exp fma log log2 pow sin sinh tan tanh ";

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
  if (fields_is_update(source))
    return lowering_pattern(
        &lowering->builder, source->type, 0,
        text_format(lowering->arena, "simd::uniform_with<%s>($0, $1)", lowering_offset(lowering, source->field)),
        OPERANDS(OPERAND(copy, 0), OPERAND(copy, 1)));
  instruction_insert(copy, lowering->builder.block, NULL);
  return copy;
}

static const char *name_of(Arena *arena, const Instruction *value) {
  const char *name = value->variable ? value->variable->text : value->op == OP_PARAMETER ? value->text : NULL;
  return text_format(arena, "own %s", name ? name : "value");
}

/* A call of one of the functions in simd/lanes.h, with the scalar instruction as a lambda. */
static Instruction *with_lambda(Lowering *lowering, const Instruction *source, const char *runner, Instruction *mask,
                                Type *type) {
  Builder *builder = &lowering->builder;
  int effects = instruction_effects(source);
  if (effects & (EFFECT_FAULTS | EFFECT_OUTPUT)) effects |= EFFECT_THREAD;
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
  const char *text =
      text_format(lowering->arena, "simd::%s(%s$0, $s$*)", runner, effects & EFFECT_THREAD ? "thread, " : "");
  Instruction *call = lowering_pattern(builder, type, effects, text, operands);
  call->pattern->scalar = scalar;
  if (source->op == OP_CALL) call->callee = scalar->callee;
  return call;
}

/* For one of the functions in simd/survivors.h. */
static Instruction *attempt(Lowering *lowering, const Instruction *source, const char *runner, Type *type) {
  Instruction *result = with_lambda(lowering, source, runner, lowering->mask, type);
  control_drop_failed(lowering);
  return result;
}

static Instruction *visit_lanes(Lowering *lowering, const Instruction *source, Type *type) {
  return lowering->survives ? attempt(lowering, source, "attempt_each", type)
                            : with_lambda(lowering, source, "each_lane", lowering->mask, type);
}

Instruction *lowering_each_lane(Lowering *lowering, const Instruction *source) {
  /* A user's function may return another type than its C# twin, and only a result that is used gets cast. */
  if (source->op == OP_NATIVE && source->subject && !source->users.count) {
    Instruction *call = visit_lanes(lowering, source, lowering->builder.universe->nothing);
    call->pattern->scalar->type = call->type;
    return call;
  }
  Instruction *results = visit_lanes(lowering, source, lowering_varying_type(lowering->vectoriser, source->type));
  if (source->type->kind == TYPE_VOID || lowering->strides[source->id]) return results;
  return lowering_pattern(&lowering->builder, source->type, 0, "$0[simd::first($1)]",
                          OPERANDS(results, lowering->mask));
}

/* One of simd/checks.h; `second` may be null. */
static Instruction *masked_check(Lowering *lowering, const char *name, Instruction *first, Instruction *second) {
  const char *text = text_format(lowering->arena, "simd::%s(thread, $0$*, $p)", name);
  return lowering_pattern(&lowering->builder, NULL, EFFECT_FAULTS, text,
                          second ? OPERANDS(first, second, lowering->mask) : OPERANDS(first, lowering->mask));
}

/* The thread's index is that of the gang's first lane, which may be idle. */
static Instruction *lower_uniform(Lowering *lowering, const Instruction *source) {
  if (lowering->survives) return attempt(lowering, source, "attempt_once", source->type);
  bool is_for_all = lowering->is_kernel && !uniformity_divergence(lowering->uniformity, source->block);
  if (!lowering->vectoriser->has_threads || is_for_all || !(instruction_effects(source) & EFFECT_FAULTS))
    return lowering_scalar(lowering, source);
  if (source->op < OP_CHECK_NULL || source->op > OP_CHECK_DIVISION)
    return with_lambda(lowering, source, "first_lane", lowering->mask, source->type);
  Instruction *first = lowering_operand(lowering, source, 0);
  return masked_check(lowering, opcode_text(source->op), first,
                      source->operands.count > 1 ? lowering_operand(lowering, source, 1) : NULL);
}

/* name(operands as vectors), and then the mask if it is wanted */
static Instruction *call_on_vectors(Lowering *lowering, const Instruction *source, const char *name, bool is_masked) {
  Instruction **operands = NEW_ARRAY(lowering->arena, Instruction *, source->operands.count + 2);
  for (int i = 0; i < source->operands.count; i++) operands[i] = lowering_vector(lowering, source, i);
  if (is_masked) operands[source->operands.count] = lowering->mask;
  return lowering_pattern(&lowering->builder, lowering_varying_type(lowering->vectoriser, source->type), 0,
                          text_format(lowering->arena, "simd::%s($0$*)", name), operands);
}

static Instruction *call_typed(Lowering *lowering, const Instruction *source, const char *name) {
  return call_on_vectors(lowering, source,
                         text_format(lowering->arena, "%s<%s>", name, lowering_cpp(lowering, source->type)), false);
}

static bool is_aggregate(const Type *type) {
  return type->kind == TYPE_ARRAY || type->kind == TYPE_DELEGATE;
}

static Instruction *lower_binary(Lowering *lowering, const Instruction *source, Type *type) {
  Opcode op = source->op;
  const Instruction *right = OPERAND(source, 1);
  if (is_aggregate(OPERAND(source, 0)->type)) return lowering_each_lane(lowering, source);
  bool is_division = op == OP_REMAINDER || (op == OP_DIVIDE && !type_is_float(source->type));
  if (is_division && type_is_integer(source->type) && right->op == OP_CONSTANT && right->integer > 0)
    return lowering_pattern(&lowering->builder, type, 0,
                            text_format(lowering->arena, "simd::%s<%" PRId64 ">($0)", opcode_text(op), right->integer),
                            OPERANDS(lowering_vector(lowering, source, 0)));
  if (is_division)
    return type_is_integer(source->type) && type_scalar_size(source->type) == 4
               ? call_on_vectors(lowering, source, opcode_text(op), true)
               : lowering_each_lane(lowering, source);
  bool is_shift = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
  Instruction *first = (is_shift ? lowering_vector : lowering_mixed)(lowering, source, 0),
              *second = lowering_mixed(lowering, source, 1);
  if (!is_shift) return lowering_infix(lowering, type, op, first, second);
  return lowering_pattern(&lowering->builder, type, 0,
                          text_format(lowering->arena, "simd::%s($0, $1)", opcode_text(op)), OPERANDS(first, second));
}

static Instruction *lower_conversion(Lowering *lowering, const Instruction *source) {
  Type *from = OPERAND(source, 0)->type, *to = source->type;
  if (type_same_storage(from, to)) return lowering_vector(lowering, source, 0);
  bool saturates = type_is_float(from) && type_is_integer(to) && to->kind != TYPE_BOOL;
  return call_typed(lowering, source, is_aggregate(to) ? "bit_cast" : saturates ? "saturate" : "convert");
}

/* `name` and `operands` are as for masked_check. */
static Instruction *attempt_check(Lowering *lowering, const Instruction *source, const char *name,
                                  Instruction *const *operands) {
  Builder *builder = &lowering->builder;
  const char *text = text_format(lowering->arena, "__builtin_expect(simd::may_fail_%s($0$*), false)", name);
  Instruction *suspicion = lowering_pattern(builder, builder->universe->boolean, 0, text,
                                            operands[1] ? OPERANDS(operands[0], operands[1], lowering->mask)
                                                        : OPERANDS(operands[0], lowering->mask));
  Block *rest = control_open_failure(lowering, suspicion);
  with_lambda(lowering, source, "attempt_checks", lowering->mask, NULL);
  control_close_failure(lowering, rest);
  return NULL;
}

static Instruction *lower_check(Lowering *lowering, const Instruction *source) {
  if (source->op == OP_CHECK) {
    if (lowering->survives)
      return attempt_check(lowering, source, "check", OPERANDS(lowering_mixed(lowering, source, 0)));
    Instruction *failing = lowering_without(lowering, lowering->mask, lowering_vector(lowering, source, 0));
    return with_lambda(lowering, source, "fail_if", failing, NULL);
  }
  bool has_one_array = source->op == OP_CHECK_INDEX && !lowering_stride(lowering, source, 0);
  bool is_run =
      has_one_array && lowering_stride(lowering, source, 1) == 1 && type_scalar_size(OPERAND(source, 1)->type) == 4;
  bool is_scalar = is_run || !lowering->uniformity->varies[source->id];
  Instruction *operands[2] = {0};
  for (int i = 0; i < source->operands.count; i++)
    operands[i] = (is_scalar || (has_one_array && i == 0) ? lowering_operand : lowering_vector)(lowering, source, i);
  const char *name = is_run ? "check_indices" : opcode_text(source->op);
  return lowering->survives ? attempt_check(lowering, source, name, operands)
                            : masked_check(lowering, name, operands[0], operands[1]);
}

static bool is_listed(Arena *arena, const char *list, const Instruction *native) {
  return !native->subject && text_starts_with(native->text, "hyb::") &&
         strstr(list, text_format(arena, " %s ", native->text + strlen("hyb::")));
}

static Instruction *lower_native(Lowering *lowering, const Instruction *source) {
  Arena *arena = lowering->arena;
  if (fields_is_update(source))
    return call_on_vectors(lowering, source, text_format(arena, "with<%s>", lowering_offset(lowering, source->field)),
                           false);
  if (is_listed(arena, " bit_cast ", source)) return call_typed(lowering, source, "bit_cast");
  if (is_listed(arena, " atomic_add ", source) && !source->users.count && !lowering_stride(lowering, source, 0)) {
    Instruction *counter = lowering_operand(lowering, source, 0);
    return lowering_pattern(&lowering->builder, NULL, instruction_effects(source), "simd::atomic_add($0$*)",
                            OPERANDS(counter, lowering_vector(lowering, source, 1), lowering->mask));
  }
  bool is_masked = is_listed(arena, masked_functions, source);
  if (!is_masked && !is_listed(arena, plain_functions, source)) return lowering_each_lane(lowering, source);
  return call_on_vectors(lowering, source, source->text + strlen("hyb::"), is_masked);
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

static bool is_check(const Instruction *instruction) {
  return instruction->op >= OP_CHECK_NULL && instruction->op <= OP_CHECK;
}

static Instruction *lower_vector(Lowering *lowering, const Instruction *source) {
  Opcode op = source->op;
  Type *type = lowering_varying_type(lowering->vectoriser, source->type);
  if ((op >= OP_ADD && op <= OP_SHIFT_RIGHT) || instruction_is_comparison(source))
    return lower_binary(lowering, source, type);
  if (is_check(source)) return lower_check(lowering, source);
  switch (op) {
  case OP_NEGATE:
  case OP_NOT:
    return lowering_pattern(&lowering->builder, type, 0, op == OP_NOT ? "~$0" : "-$0",
                            OPERANDS(lowering_vector(lowering, source, 0)));
  case OP_SELECT: return call_on_vectors(lowering, source, "select", false);
  case OP_CONVERT: return lower_conversion(lowering, source);
  case OP_LENGTH: return call_on_vectors(lowering, source, "length", false);
  case OP_EXTRACT:
    return call_on_vectors(lowering, source,
                           text_format(lowering->arena, "field<%s, %s>", lowering_cpp(lowering, source->type),
                                       lowering_offset(lowering, source->field)),
                           false);
  case OP_NATIVE: return lower_native(lowering, source);
  default: return lowering_each_lane(lowering, source);
  }
}

/* On the way to a fault the thread takes the index of one lane, so the emitter must not read the gang's again there. */
static Instruction *lower_thread_index(Lowering *lowering, const Instruction *source) {
  FOR_EACH (stop, lowering->uniformity->schedule.stops)
    if (stop->is_doomed)
      return lowering_pattern(&lowering->builder, source->type, instruction_effects(source) | EFFECT_READS,
                              "hyb::thread_index(thread).x", OPERANDS(NULL));
  return lowering_scalar(lowering, source);
}

Instruction *lowering_instruction(Lowering *lowering, const Instruction *source) {
  Opcode op = source->op;
  if (lowering->lane) return (lowering->survives ? lower_uniform : lowering_scalar)(lowering, source);
  if (lowering->survives && is_check(source)) return lower_check(lowering, source);
  if (op == OP_CALL) return lower_call(lowering, source);
  if (!lowering->uniformity->varies[source->id]) return lower_uniform(lowering, source);
  if (op == OP_THREAD_VALUE) return lower_thread_index(lowering, source);
  if (op == OP_LOAD || op == OP_STORE) return lowering_access(lowering, source);
  if (source->flags & FLAG_ON_STACK) return lowering_allocation(lowering, source);
  if (op == OP_FIELD || op == OP_ELEMENT || op == OP_ADVANCE) return lowering_address(lowering, source);
  return lowering->strides[source->id] == STRIDE_VARIES ? lower_vector(lowering, source)
                                                        : lower_uniform(lowering, source);
}
