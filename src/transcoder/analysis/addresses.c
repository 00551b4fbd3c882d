#include "analysis/addresses.h"

#include "types/members.h"

bool addresses_are_alike(const Instruction *first, const Instruction *second) {
  if (instructions_are_same(first, second)) return true;
  if (first->op != second->op || first->field != second->field || first->integer != second->integer ||
      first->operands.count != second->operands.count)
    return false;
  if (first->op != OP_STATIC && first->op != OP_LOAD &&
      !opcode_is(first->op, CLASS_ADDRESS | CLASS_PART | CLASS_WRAPPING | CLASS_CONVERSION))
    return false;
  FOR_EACH (operand, first->operands)
    if (!addresses_are_alike(operand, OPERAND(second, operand_index))) return false;
  return true;
}

const char *address_name(const Nest *nest, Instruction *address) {
  address = instruction_strip_casts(address);
  const Field *field = address->field;
  bool is_variable = field && address->op != OP_EXTRACT && !field->owner->assembly->is_library &&
                     (address->op == OP_STATIC || field->owner->kind == TYPE_CLASS);
  if (is_variable) return source_name(nest->arena, field->name);
  bool is_named = address->variable && address->variable->text && address->type->kind != TYPE_REFERENCE;
  if (!is_named && (address->op == OP_LOAD || opcode_is(address->op, CLASS_ADDRESS | CLASS_PART)))
    return address_name(nest, OPERAND(address, 0));
  return nest_name(nest, address);
}
