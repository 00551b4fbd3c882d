#include "ir/fold.h"

#include "ir/fold_values.h"
#include "types/layout.h"
#include "types/types.h"

#include <string.h>

int64_t fold_truncate(const Type *type, uint64_t bits) {
  if (type->kind == TYPE_BOOL) return (uint8_t)bits != 0;
  int unused = 64 - 8 * type_scalar_size(type);
  return type_is_unsigned(type) ? (int64_t)(bits << unused >> unused) : (int64_t)(bits << unused) >> unused;
}

static bool is_constant(const Instruction *value) {
  return value->op == OP_CONSTANT;
}

static bool is_integer(const Instruction *value, int64_t wanted) {
  return is_constant(value) && type_is_integer(value->type) &&
         value->integer == fold_truncate(value->type, (uint64_t)wanted);
}

static bool compare_integers(Opcode op, const Type *type, int64_t first, int64_t second) {
  bool is_less = type_is_unsigned(type) ? (uint64_t)first < (uint64_t)second : first < second;
  switch (op) {
  case OP_EQUAL: return first == second;
  case OP_NOT_EQUAL: return first != second;
  case OP_LESS: return is_less;
  case OP_LESS_EQUAL: return is_less || first == second;
  case OP_GREATER: return !is_less && first != second;
  default: return !is_less;
  }
}

static uint64_t compute(Opcode op, const Type *type, int64_t first, int64_t second) {
  uint64_t left = (uint64_t)first, right = (uint64_t)second, shift = right & (uint64_t)(8 * type_scalar_size(type) - 1);
  bool is_unsigned = type_is_unsigned(type);
  switch (op) {
  case OP_ADD: return left + right;
  case OP_SUBTRACT: return left - right;
  case OP_MULTIPLY: return left * right;
  case OP_DIVIDE: return is_unsigned ? left / right : (uint64_t)(first / second);
  case OP_REMAINDER: return is_unsigned ? left % right : (uint64_t)(first % second);
  case OP_AND: return left & right;
  case OP_OR: return left | right;
  case OP_XOR: return left ^ right;
  case OP_SHIFT_LEFT: return left << shift;
  default: return is_unsigned ? left >> shift : (uint64_t)(first >> shift);
  }
}

static bool is_safe_divisor(const Instruction *divisor) {
  return is_constant(divisor) && divisor->integer != 0 && (divisor->integer != -1 || type_is_unsigned(divisor->type));
}

/* The truth value that an integer was made of, or null. */
static Instruction *truth_in(const Instruction *value) {
  return value->op == OP_CONVERT && OPERAND(value, 0)->type->kind == TYPE_BOOL ? OPERAND(value, 0) : NULL;
}

/* `known` is a constant. */
static Instruction *fold_identity(Opcode op, Instruction *other, Instruction *known, bool is_second) {
  bool is_commutative = op == OP_ADD || op == OP_MULTIPLY || opcode_is(op, CLASS_BITWISE);
  if (!is_second && !is_commutative) return NULL;
  if (is_integer(known, 0))
    return op == OP_MULTIPLY || op == OP_AND ? known : op == OP_DIVIDE || op == OP_REMAINDER ? NULL : other;
  if (is_integer(known, 1) && (op == OP_MULTIPLY || op == OP_DIVIDE)) return other;
  if (is_integer(known, -1)) return op == OP_AND ? other : op == OP_OR ? known : NULL;
  return NULL;
}

static Instruction *fold_binary(Builder *builder, Instruction *instruction) {
  Opcode op = instruction->op;
  Instruction *first = OPERAND(instruction, 0), *second = OPERAND(instruction, 1);
  if (!type_is_integer(instruction->type)) return NULL;
  if (is_constant(first) && is_constant(second)) {
    if ((op == OP_DIVIDE || op == OP_REMAINDER) && !is_safe_divisor(second)) return NULL;
    return build_constant(builder, instruction->type,
                          (int64_t)compute(op, instruction->type, first->integer, second->integer));
  }
  if (opcode_is(op, CLASS_BITWISE) && truth_in(first) && truth_in(second))
    return build_convert(builder, build(builder, op, builder->universe->boolean, truth_in(first), truth_in(second)),
                         instruction->type);
  /* C# masks a shift's count, as the shift itself does. */
  bool is_shift = opcode_is(op, CLASS_SHIFT);
  if (is_shift && second->op == OP_AND && is_integer(OPERAND(second, 1), 8 * type_scalar_size(instruction->type) - 1))
    return build(builder, op, instruction->type, first, OPERAND(second, 0));
  if (is_constant(second)) return fold_identity(op, first, second, true);
  return is_constant(first) ? fold_identity(op, second, first, false) : NULL;
}

static Instruction *fold_not(Builder *builder, Instruction *value) {
  if (is_constant(value))
    return build_constant(builder, value->type, value->type->kind == TYPE_BOOL ? !value->integer : ~value->integer);
  if (value->op == OP_NOT) return OPERAND(value, 0);
  if (!instruction_is_comparison(value)) return NULL;
  if (type_is_float(OPERAND(value, 0)->type) && instruction_is_ordering(value)) return NULL; /* NaN fails both ways */
  return build_compare(builder, opcode_opposite(value->op), OPERAND(value, 0), OPERAND(value, 1));
}

/* The object that this finds to be null, if that is what it does. */
static const Instruction *null_tested(const Instruction *test) {
  bool is_test = test->op == OP_EQUAL && OPERAND(test, 0)->type->kind == TYPE_CLASS && is_constant(OPERAND(test, 1));
  return is_test ? instruction_strip_casts(OPERAND(test, 0)) : NULL;
}

static Instruction *fold_comparison(Builder *builder, Instruction *instruction) {
  Opcode op = instruction->op;
  Instruction *first = OPERAND(instruction, 0), *second = OPERAND(instruction, 1);
  if (type_is_float(first->type)) return fold_float_comparison(builder, instruction);
  if (is_constant(first) && is_constant(second))
    return build_constant(builder, instruction->type,
                          compare_integers(op, first->type, first->integer, second->integer));
  if (op == OP_GREATER && type_is_unsigned(first->type) && is_integer(second, 0))
    return build_compare(builder, OP_NOT_EQUAL, first, second);
  if (op == OP_GREATER_EQUAL && first->op == OP_THREAD_VALUE && is_integer(second, 0))
    return build_constant(builder, instruction->type, true);
  if (opcode_is(op, CLASS_ORDERING)) return NULL;
  if (is_constant(first)) return build_compare(builder, op, second, first);
  if (null_tested(first) && null_tested(first) == null_tested(second))
    return build_constant(builder, instruction->type, op == OP_EQUAL);
  if (truth_in(first) && truth_in(second)) return build_compare(builder, op, truth_in(first), truth_in(second));
  if (is_integer(second, 0)) {
    Instruction *tested = first->op == OP_CONVERT && !type_is_bool_byte(first->type) ? OPERAND(first, 0) : first;
    if (first->type->kind != TYPE_BOOL && (type_is_bool_byte(tested->type) || truth_in(first)))
      return build_compare(builder, op, build_convert(builder, tested, instruction->type),
                           build_constant(builder, instruction->type, 0));
  }
  if (first->type->kind == TYPE_BOOL && is_constant(second))
    return (op == OP_EQUAL) == second->integer ? first : build(builder, OP_NOT, instruction->type, first, NULL);
  return fold_object_instruction(builder, instruction);
}

static Instruction *convert_constant(Builder *builder, const Instruction *constant, Type *type) {
  Type *from = constant->type;
  if (type_is_float(from)) return NULL;
  if (!type_is_float(type))
    return type_is_integer(type) || !constant->integer ? build_constant(builder, type, constant->integer) : NULL;
  bool is_unsigned = type_is_unsigned(from);
  float narrow = is_unsigned ? (float)(uint64_t)constant->integer : (float)constant->integer;
  double wide = is_unsigned ? (double)(uint64_t)constant->integer : (double)constant->integer;
  int64_t bits = 0;
  memcpy(&bits, type->kind == TYPE_FLOAT32 ? (void *)&narrow : (void *)&wide, (size_t)type_scalar_size(type));
  return build_constant(builder, type, bits);
}

static bool holds_all_of(const Type *wide, const Type *narrow) {
  if (wide->kind == narrow->kind || narrow->kind == TYPE_BOOL) return true;
  return type_scalar_size(wide) > type_scalar_size(narrow) && (type_is_unsigned(narrow) || !type_is_unsigned(wide));
}

/* Whether converting by way of `middle` gives what converting directly gives. */
static bool can_skip(const Type *source, const Type *middle, const Type *target) {
  if (type_is_address(source) && type_is_address(target))
    return type_scalar_size(middle) == 8 && !type_is_float(middle);
  if (!type_is_value(source) && source->kind == middle->kind && middle->kind == target->kind) return true;
  if (!type_is_integer(source) || !type_is_integer(middle)) return false;
  if (holds_all_of(middle, source)) return type_is_scalar(target);
  return type_is_integer(target) && middle->kind != TYPE_BOOL && target->kind != TYPE_BOOL &&
         type_scalar_size(target) <= type_scalar_size(middle);
}

static Instruction *fold_conversion(Builder *builder, Instruction *value, Type *type) {
  if (value->type == type) return value;
  if (is_constant(value)) return convert_constant(builder, value, type);
  if (value->op == OP_CONVERT && can_skip(OPERAND(value, 0)->type, value->type, type))
    return build_convert(builder, OPERAND(value, 0), type);
  return NULL;
}

static Instruction *fold_select(Builder *builder, Instruction *select) {
  Instruction *condition = OPERAND(select, 0), *if_true = OPERAND(select, 1), *if_false = OPERAND(select, 2);
  if (is_constant(condition)) return condition->integer ? if_true : if_false;
  if (if_true == if_false) return if_true;
  if (condition->op == OP_NOT) return build_select(builder, OPERAND(condition, 0), if_false, if_true);
  Type *type = select->type;
  if (type->kind != TYPE_BOOL) {
    if (is_integer(if_true, 0) && is_integer(if_false, 1))
      return build_convert(builder, build(builder, OP_NOT, condition->type, condition, NULL), type);
    return is_integer(if_true, 1) && is_integer(if_false, 0) ? build_convert(builder, condition, type) : NULL;
  }
  if (!is_constant(if_true) && !is_constant(if_false)) return NULL;
  bool is_first = is_constant(if_true), known = (is_first ? if_true : if_false)->integer;
  if (is_first != known) condition = build(builder, OP_NOT, condition->type, condition, NULL);
  return build(builder, known ? OP_OR : OP_AND, type, condition, is_first ? if_false : if_true);
}

static Instruction *constant_length(Instruction *array) {
  array = instruction_strip_casts(array);
  bool is_known =
      array->op == OP_NEW_ARRAY && array->operands.count == 1 && is_constant(instruction_resolve(OPERAND(array, 0)));
  return is_known ? instruction_resolve(OPERAND(array, 0)) : NULL;
}

static bool cannot_fail(Instruction *check) {
  Instruction *first = OPERAND(check, 0);
  switch (check->op) {
  case OP_CHECK_NULL: return fold_is_never_null(first);
  case OP_CHECK_DIVISION: return is_safe_divisor(OPERAND(check, 1));
  case OP_CHECK: return is_integer(first, 1);
  default: {
    Instruction *length = constant_length(first), *index = OPERAND(check, 1);
    return length && is_constant(index) && (uint64_t)index->integer < (uint64_t)length->integer;
  }
  }
}

/* IL advances pointers by bytes; this finds the count of elements again. */
static Instruction *fold_pointer_arithmetic(Builder *builder, Instruction *bytes, Type *type) {
  Instruction *base = OPERAND(bytes, 0), *offset = OPERAND(bytes, 1);
  if (base->op != OP_CONVERT || !type_is_address(OPERAND(base, 0)->type) ||
      type_layout(bytes->type->element)->size != 1)
    return NULL;
  if (!type_is_address(type) || type->element->kind == TYPE_VOID) return NULL;
  int size = type_layout(type->element)->size;
  Instruction *count = NULL;
  if (size > 1 && is_constant(offset) && offset->integer % size == 0)
    count = build_constant(builder, offset->type, offset->integer / size);
  if (size > 1 && offset->op == OP_MULTIPLY && type_scalar_size(offset->type) == 8 &&
      is_integer(OPERAND(offset, 1), size))
    count = OPERAND(offset, 0);
  return count ? build(builder, OP_ADVANCE, type, build_convert(builder, base, type), count) : NULL;
}

/* C# tests `default(T)` through a local whose address it goes on to use, which keeps that local in its slot. */
static Instruction *value_just_stored(const Instruction *load) {
  const Instruction *store = load->previous;
  bool is_forwarded = store && store->op == OP_STORE && OPERAND(load, 0)->op == OP_SLOT && !load->flags &&
                      OPERAND(store, 0) == OPERAND(load, 0) &&
                      instruction_is_zero(instruction_resolve(OPERAND(store, 1))) &&
                      OPERAND(store, 1)->type == load->type;
  return is_forwarded ? OPERAND(store, 1) : NULL;
}

Instruction *fold_instruction(Builder *builder, Instruction *instruction) {
  Opcode op = instruction->op;
  if (!instruction->operands.count || op == OP_PHI) return NULL;
  FOR_EACH (operand, instruction->operands) instruction_resolve_operands(operand);
  Instruction *first = OPERAND(instruction, 0);
  if (opcode_is(op, CLASS_BINARY)) return fold_binary(builder, instruction);
  if (instruction_is_comparison(instruction)) return fold_comparison(builder, instruction);
  if (opcode_is(op, CLASS_CHECK)) return cannot_fail(instruction) ? build_int32(builder, 0) : NULL;
  switch (op) {
  case OP_NEGATE:
    return is_constant(first) && type_is_integer(first->type)
               ? build_constant(builder, first->type, (int64_t)(0 - (uint64_t)first->integer))
               : NULL;
  case OP_NOT: return fold_not(builder, first);
  case OP_SELECT: return fold_select(builder, instruction);
  case OP_CONVERT: {
    Instruction *advanced = first->op == OP_ADVANCE ? fold_pointer_arithmetic(builder, first, instruction->type) : NULL;
    return advanced ? advanced : fold_conversion(builder, first, instruction->type);
  }
  case OP_EXTRACT:
  case OP_NATIVE: return fold_value_instruction(builder, instruction);
  case OP_ADVANCE: return instruction_is_zero(OPERAND(instruction, 1)) ? first : NULL;
  case OP_LENGTH: return constant_length(first);
  case OP_LOAD: return value_just_stored(instruction);
  default: return fold_object_instruction(builder, instruction);
  }
}
