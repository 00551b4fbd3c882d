#include "ir/fold_values.h"

#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

#include <string.h>

enum { MOST_NUMBERS = 8 };

bool struct_is_numbers(Type *type) {
  if (type->kind != TYPE_STRUCT || type_layout(type)->is_explicit || type_layout(type)->repeat) return false;
  FieldList fields = type_fields(type);
  int end = 0;
  FOR_EACH (field, fields) {
    if (!type_is_float(field->type) || field->offset != end) return false;
    end += type_scalar_size(field->type);
  }
  return end == type_layout(type)->size && fields.count <= MOST_NUMBERS;
}

Instruction *build_extract(Builder *builder, Instruction *whole, Field *field) {
  Instruction *part = build_draft(builder, OP_EXTRACT, field->type, whole, NULL);
  part->field = field;
  return build_finish(builder, part);
}

Instruction *build_with_field(Builder *builder, Instruction *whole, const Field *field, Instruction *value) {
  Instruction *parts[MOST_NUMBERS + 1] = {0};
  FieldList fields = type_fields(whole->type);
  FOR_EACH (other, fields)
    parts[other_index] = other == field ? instruction_resolve(value) : build_extract(builder, whole, other);
  return build_intrinsic(builder, INTRINSIC_CONSTRUCT, whole->type, parts);
}

static double number_of(const Instruction *constant) {
  float narrow;
  double wide;
  memcpy(&narrow, &constant->integer, sizeof narrow);
  memcpy(&wide, &constant->integer, sizeof wide);
  return constant->type->kind == TYPE_FLOAT32 ? narrow : wide;
}

/* Math.Clamp compares its bounds, and would leave a throw in the loop. */
Instruction *fold_float_comparison(Builder *builder, const Instruction *comparison) {
  if (OPERAND(comparison, 0)->op != OP_CONSTANT || OPERAND(comparison, 1)->op != OP_CONSTANT) return NULL;
  double first = number_of(OPERAND(comparison, 0)), second = number_of(OPERAND(comparison, 1));
  const bool results[] = {
      [OP_EQUAL] = first == second,      [OP_NOT_EQUAL] = first != second, [OP_LESS] = (first < second),
      [OP_LESS_EQUAL] = first <= second, [OP_GREATER] = (first > second),  [OP_GREATER_EQUAL] = first >= second};
  return build_constant(builder, comparison->type, results[comparison->op]);
}

static Instruction *fold_extract(Builder *builder, Instruction *whole, const Field *field) {
  if (whole->op == OP_CONSTANT) return build_constant(builder, field->type, 0);
  /* One struct of numbers as another, such as a Quaternion as a Vector4. */
  if (instruction_is_intrinsic(whole, INTRINSIC_BIT_CAST)) whole = instruction_resolve(OPERAND(whole, 0));
  if (!struct_is_numbers(whole->type)) return NULL;
  FieldList fields = type_fields(whole->type);
  FOR_EACH (own, fields) {
    if (own->offset != field->offset || own->type != field->type || type_layout(field->owner)->repeat) continue;
    if (instruction_is_intrinsic(whole, INTRINSIC_CONSTRUCT)) return instruction_resolve(OPERAND(whole, own_index));
    if (own != field) return build_extract(builder, whole, own);
  }
  return NULL;
}

static Instruction *fold_bit_cast(Builder *builder, Instruction *value, Type *type) {
  if (value->type == type) return value;
  if (type->kind == TYPE_BOOL || type_layout(type)->has_pointers || type_layout(value->type)->has_pointers) return NULL;
  if (instruction_is_zero(value)) return build_constant(builder, type, 0);
  if (!instruction_is_intrinsic(value, INTRINSIC_BIT_CAST)) return NULL;
  return build_intrinsic(builder, INTRINSIC_BIT_CAST, type, OPERANDS(OPERAND(value, 0)));
}

Instruction *fold_value_instruction(Builder *builder, Instruction *instruction) {
  Instruction *first = OPERAND(instruction, 0);
  if (instruction->op == OP_EXTRACT) return fold_extract(builder, first, instruction->field);
  /* An array of constant length may not need the heap at all. */
  if (instruction_is_intrinsic(instruction, INTRINSIC_ROOMY_CAPACITY)) return first->op == OP_CONSTANT ? first : NULL;
  if (!instruction_is_intrinsic(instruction, INTRINSIC_BIT_CAST) || type_is_for_gangs(instruction->type)) return NULL;
  return fold_bit_cast(builder, first, instruction->type);
}
