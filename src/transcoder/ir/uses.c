#include "ir/uses.h"

bool uses_are_accesses(const Instruction *address, PartTest is_part, InstructionList *accesses) {
  FOR_EACH (user, address->users) {
    if (user->op == OP_LOAD || (user->op == OP_STORE && OPERAND(user, 1) != address)) {
      if (user->flags & FLAG_VOLATILE) return false;
      if (accesses) LIST_PUSH(user->block->function->arena, *accesses, user);
    } else if (!is_part(user) || !uses_are_accesses(user, is_part, accesses)) {
      return false;
    }
  }
  return true;
}

void uses_replace(const Instruction *value, Instruction *replacement) {
  FOR_EACH (user, value->users) {
    FOR_EACH (operand, user->operands)
      if (operand == value) OPERAND(user, operand_index) = replacement;
  }
}
