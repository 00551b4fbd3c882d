#include "workarounds/mixed_signs.h"

#include "ir/builder.h"
#include "types/types.h"

enum { MOST_DEPTH = 4 };

static bool is_word(const Instruction *value) {
  return value->type->kind == TYPE_INT32 || value->type->kind == TYPE_UINT32;
}

static bool has_changed_sign(const Instruction *value, int depth) {
  if (!is_word(value)) return false;
  if (value->op == OP_CONVERT) {
    Type *from = OPERAND(value, 0)->type;
    return type_is_integer(from) && type_is_unsigned(from) != type_is_unsigned(value->type) &&
           (type_scalar_size(from) >= 4 || type_is_unsigned(value->type));
  }
  if (!depth || !(value->op == OP_PHI || value->op == OP_SELECT || instruction_is_arithmetic(value))) return false;
  FOR_EACH (operand, value->operands)
    if (has_changed_sign(operand, depth - 1)) return true;
  return false;
}

static void set_apart(Instruction *user, int number) {
  Builder builder = builder_before(user);
  Instruction *value = OPERAND(user, number);
  OPERAND(user, number) = build_native(&builder, "hyb::separately", 0, value->type, value, NULL);
}

static void separate(Instruction *user) {
  if (instruction_is_ordering(user)) {
    /* The second is more often the same in every round of a loop. */
    if (has_changed_sign(OPERAND(user, 0), MOST_DEPTH) || has_changed_sign(OPERAND(user, 1), MOST_DEPTH))
      set_apart(user, OPERAND(user, 1)->op != OP_CONSTANT);
    return;
  }
  bool is_checked = user->op == OP_NATIVE && instruction_effects(user) & EFFECT_FAULTS;
  if (user->op != OP_CALL && user->op != OP_RETURN && !is_checked) return;
  FOR_EACH (operand, user->operands)
    if (has_changed_sign(operand, 0)) set_apart(user, operand_index);
}

void mixed_signs_separate(Program *program) {
  FOR_EACH (function, program->reached) {
    FOR_EACH_IN_FUNCTION (instruction, function) separate(instruction);
  }
}
