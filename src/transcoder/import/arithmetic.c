/* arithmetic.c: operators, comparisons and conversions (ECMA-335 III.1.5).
 * The evaluation stack knows only int32, int64 and floats. Values here keep their C# type as long as that gives the
 * same bits, so that generated code needs few casts. */
#include "import/importer.h"

#include "types/types.h"

static int stack_size(const Type *type) {
  return type_scalar_size(type) == 8 ? 8 : 4;
}

Instruction *import_widen(Builder *builder, Instruction *value, bool is_unsigned) {
  return build_convert(builder, value, type_integer(builder->universe, stack_size(value->type), is_unsigned));
}

static bool prefers_unsigned(const Instruction *value) {
  return type_is_unsigned(value->type) && type_scalar_size(value->type) >= 4;
}

static Type *common_type(Universe *universe, const Instruction *first, const Instruction *second, bool is_unsigned) {
  if (type_is_float(first->type)) return first->type->kind == TYPE_FLOAT64 ? first->type : second->type;
  int size = stack_size(first->type) > stack_size(second->type) ? stack_size(first->type) : stack_size(second->type);
  return type_integer(universe, size, is_unsigned);
}

static Instruction *offset_address(Builder *builder, Instruction *address, Instruction *bytes, bool is_backward) {
  Universe *universe = builder->universe;
  bytes = build_coerce(builder, bytes, universe->int64);
  if (is_backward) bytes = build(builder, OP_NEGATE, bytes->type, bytes, NULL);
  if (import_scales_bytes(builder, address->type))
    return build_convert(builder, import_scaled(builder, "AddByteOffset", address, bytes), address->type);
  Type *raw = type_pointer_to(universe->elements[ELEMENT_U1]);
  return build_convert(builder, build(builder, OP_ADVANCE, raw, build_convert(builder, address, raw), bytes),
                       address->type);
}

static Instruction *import_binary(Builder *builder, const IlInstruction *il, Instruction *first, Instruction *second) {
  static const Opcode operations[] = {[IL_ADD] = OP_ADD,
                                      [IL_SUBTRACT] = OP_SUBTRACT,
                                      [IL_MULTIPLY] = OP_MULTIPLY,
                                      [IL_DIVIDE] = OP_DIVIDE,
                                      [IL_REMAINDER] = OP_REMAINDER,
                                      [IL_AND] = OP_AND,
                                      [IL_OR] = OP_OR,
                                      [IL_XOR] = OP_XOR,
                                      [IL_SHIFT_LEFT] = OP_SHIFT_LEFT,
                                      [IL_SHIFT_RIGHT] = OP_SHIFT_RIGHT};
  Opcode op = operations[il->operation];
  bool is_unsigned = il->flags & IL_UNSIGNED;
  if (op == OP_ADD && type_is_address(second->type)) return offset_address(builder, second, first, false);
  if ((op == OP_ADD || op == OP_SUBTRACT) && type_is_address(first->type) && !type_is_address(second->type))
    return offset_address(builder, first, second, op == OP_SUBTRACT);
  if (op == OP_SUBTRACT && import_scales_bytes(builder, first->type))
    return import_scaled(builder, "ByteOffset", build_coerce(builder, second, first->type), first);
  if (opcode_is(op, CLASS_SHIFT)) {
    first = import_widen(builder, first, op == OP_SHIFT_LEFT ? prefers_unsigned(first) : is_unsigned);
    return build(builder, op, first->type, first, build_convert(builder, second, builder->universe->int32));
  }
  if (opcode_is(op, CLASS_BITWISE) && first->type->kind == TYPE_BOOL && second->type->kind == TYPE_BOOL)
    return build(builder, op, first->type, first, second);
  bool divides = op == OP_DIVIDE || op == OP_REMAINDER;
  if (!divides && !(il->flags & IL_CHECKED)) is_unsigned = prefers_unsigned(first) || prefers_unsigned(second);
  Type *type = common_type(builder->universe, first, second, is_unsigned);
  first = build_coerce(builder, first, type);
  second = build_coerce(builder, second, type);
  if (divides && type_is_integer(type)) build_guard(builder, OP_CHECK_DIVISION, first, second);
  /* Sizes of stackalloc are checked products of small constants, and have to fold. */
  bool is_small = first->op == OP_CONSTANT && second->op == OP_CONSTANT && op != OP_SUBTRACT &&
                  (uint64_t)first->integer <= INT32_MAX && (uint64_t)second->integer <= INT32_MAX &&
                  first->integer * second->integer + first->integer + second->integer <= INT32_MAX;
  if (il->flags & IL_CHECKED && builder->program->options.has_checks && !is_small)
    return build_intrinsic(builder, intrinsic_form_of(op, PROPERTY_CHECKED), type, OPERANDS(first, second));
  return build(builder, op, type, first, second);
}

static Instruction *convert_checked(Builder *builder, Instruction *value, Type *type) {
  bool cannot_fail = type_is_integer(value->type) && type_scalar_size(type) > type_scalar_size(value->type) &&
                     (type_is_unsigned(value->type) || !type_is_unsigned(type));
  if (value->op == OP_CONSTANT && type_is_integer(value->type))
    cannot_fail |= value->integer >= 0 && build_constant(builder, type, value->integer)->integer == value->integer;
  if (cannot_fail || !builder->program->options.has_checks) return build_convert(builder, value, type);
  return build_intrinsic(builder, INTRINSIC_CONVERT_CHECKED, type, OPERANDS(value));
}

static Instruction *import_conversion(Importer *importer, Instruction *value) {
  Builder *builder = &importer->builder;
  const IlInstruction *il = importer->il, *next = importer->next;
  Type *type = importer_type(importer);
  if (type_is_address(value->type) && (il->detail == ELEMENT_I || il->detail == ELEMENT_U)) return value;
  if (type_is_float(type) && il->flags & IL_UNSIGNED && next && next->operation == IL_CONVERT &&
      next->detail == ELEMENT_R4)
    type = builder->universe->elements[ELEMENT_R4]; /* one rounding, not two */
  if (!type_is_float(value->type)) {
    bool is_unsigned = il->flags & IL_UNSIGNED || (!il->flags && type_is_unsigned(type));
    value = import_widen(builder, value, is_unsigned);
  }
  if (il->flags & IL_CHECKED) return convert_checked(builder, value, type);
  /* A float saturates to int, and is then cut to a narrower type. */
  if (type_is_float(value->type) && type_scalar_size(type) < 4)
    value = build_convert(builder, value, builder->universe->int32);
  return build_convert(builder, value, type);
}

static Instruction *negate(Builder *builder, Instruction *condition) {
  return build(builder, OP_NOT, condition->type, condition, NULL);
}

static bool is_value_of(Builder *builder, const Instruction *value, Type *type) {
  return value->type->kind == type->kind || (value->op == OP_CONSTANT && type_is_integer(value->type) &&
                                             type_is_integer(type) && stack_size(type) == stack_size(value->type) &&
                                             build_constant(builder, type, value->integer)->integer == value->integer);
}

Instruction *import_comparison(Importer *importer) {
  Builder *builder = &importer->builder;
  Instruction *second = importer_pop(importer), *first = importer_pop(importer);
  static const Opcode comparisons[] = {
      [IL_EQUAL] = OP_EQUAL,           [IL_NOT_EQUAL] = OP_NOT_EQUAL, [IL_LESS] = OP_LESS,
      [IL_LESS_EQUAL] = OP_LESS_EQUAL, [IL_GREATER] = OP_GREATER,     [IL_GREATER_EQUAL] = OP_GREATER_EQUAL};
  Opcode op = comparisons[importer->il->detail];
  bool is_unsigned = importer->il->flags & IL_UNSIGNED, is_equality = opcode_is(op, CLASS_EQUALITY);
  if (type_is_nullable_reference(first->type)) {
    Instruction *same = import_same_reference(builder, first, second);
    return op == OP_EQUAL ? same : negate(builder, same); /* `cgt.un` against null means "not null" */
  }
  Type *type = common_type(builder->universe, first, second, is_unsigned || (is_equality && prefers_unsigned(first)));
  if (type_is_address(first->type) && (is_equality || is_unsigned) &&
      (type_is_address(second->type) || instruction_is_zero(second)))
    type = first->type;
  else if (is_equality && is_value_of(builder, second, first->type))
    type = first->type;
  first = build_coerce(builder, first, type);
  second = build_coerce(builder, second, type);
  if (type_is_float(type) && is_unsigned)
    return negate(builder, build_compare(builder, opcode_opposite(op), first, second));
  return build_compare(builder, op, first, second);
}

Instruction *import_truth(Builder *builder, Instruction *value) {
  return build_compare(builder, OP_NOT_EQUAL, value, build_constant(builder, value->type, 0));
}

void import_arithmetic(Importer *importer) {
  Builder *builder = &importer->builder;
  IlOperation operation = importer->il->operation;
  if (operation == IL_COMPARE) {
    importer_push(importer, import_comparison(importer));
    return;
  }
  Instruction *last = importer_pop(importer);
  if (operation == IL_CONVERT) {
    importer_push(importer, import_conversion(importer, last));
  } else if (operation == IL_NEGATE || operation == IL_NOT) {
    if (!type_is_float(last->type)) last = import_widen(builder, last, prefers_unsigned(last));
    importer_push(importer, build(builder, operation == IL_NEGATE ? OP_NEGATE : OP_NOT, last->type, last, NULL));
  } else {
    importer_push(importer, import_binary(builder, importer->il, importer_pop(importer), last));
  }
}
