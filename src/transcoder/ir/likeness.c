#include "ir/likeness.h"

enum { MOST_DEPTH = 8, PURE_CLASSES = CLASS_COMPUTATION | CLASS_ADDRESS | CLASS_PART | CLASS_OPERAND_CHECK };

static bool are_alike(Instruction *first, Instruction *second, LoadsAgree *loads_agree, const void *context,
                      int depth) {
  first = instruction_strip_casts(first);
  second = instruction_strip_casts(second);
  if (instructions_are_same(first, second)) return true;
  if (depth == MOST_DEPTH || first->op != second->op || first->type != second->type || first->field != second->field ||
      first->integer != second->integer)
    return false;
  if (first->op == OP_LOAD ? !loads_agree(context, first, second)
                           : first->op != OP_STATIC && !opcode_is(first->op, PURE_CLASSES))
    return false;
  FOR_EACH (operand, first->operands)
    if (!are_alike(operand, OPERAND(second, operand_index), loads_agree, context, depth + 1)) return false;
  return true;
}

bool instructions_are_alike(Instruction *first, Instruction *second, LoadsAgree *loads_agree, const void *context) {
  return are_alike(first, second, loads_agree, context, 0);
}
