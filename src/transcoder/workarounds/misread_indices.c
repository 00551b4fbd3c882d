#include "workarounds/misread_indices.h"

#include "ir/builder.h"
#include "types/types.h"

enum { MOST_TERMS = 32, LARGE_OFFSET = 1 << 28 };

typedef struct {
  bool is_index; /* rather than a number that may become one in another function */
  const Instruction *subtracted[MOST_TERMS];
  int subtracted_count, term_count;
} Sum;

static bool is_misread(Sum *sum, const Instruction *term, bool is_subtracted);

static bool has_negative_factor(const Instruction *product) {
  FOR_EACH (factor, product->operands) {
    bool is_negative = factor->op == OP_CONSTANT && (factor->integer >> (8 * type_scalar_size(factor->type) - 1) & 1);
    if (factor->op == OP_NEGATE || is_negative) return true;
  }
  return false;
}

/* nvcc makes a product of `- k - k`, and a call may return one. */
static bool may_become_product(Sum *sum, const Instruction *subtracted) {
  for (int i = 0; i < sum->subtracted_count; i++)
    if (sum->subtracted[i] == subtracted) return true;
  sum->subtracted[sum->subtracted_count++] = subtracted;
  return sum->is_index && subtracted->op == OP_CALL;
}

static bool is_misread(Sum *sum, const Instruction *term, bool is_subtracted) {
  if (++sum->term_count > MOST_TERMS) return sum->is_index;
  switch (term->op) {
  case OP_CONSTANT: return sum->is_index && (term->integer >= LARGE_OFFSET || term->integer <= -LARGE_OFFSET);
  case OP_ADD:
  case OP_SUBTRACT:
    return is_misread(sum, OPERAND(term, 0), is_subtracted) ||
           is_misread(sum, OPERAND(term, 1), is_subtracted != (term->op == OP_SUBTRACT));
  case OP_NEGATE:
  case OP_NOT: return is_misread(sum, OPERAND(term, 0), !is_subtracted);
  case OP_CONVERT: return type_is_integer(OPERAND(term, 0)->type) && is_misread(sum, OPERAND(term, 0), is_subtracted);
  case OP_MULTIPLY:
  case OP_SHIFT_LEFT:
    return is_subtracted || has_negative_factor(term) || is_misread(sum, OPERAND(term, 0), false) ||
           is_misread(sum, OPERAND(term, 1), false);
  default: return is_subtracted && may_become_product(sum, term);
  }
}

static void hide_operand(Instruction *user, int number, bool is_index) {
  Instruction *value = OPERAND(user, number);
  if (value->op == OP_CONSTANT || !type_is_integer(value->type) || type_scalar_size(value->type) < 4 ||
      !is_misread(&(Sum){.is_index = is_index}, value, false))
    return;
  Builder builder = builder_before(user);
  OPERAND(user, number) = build_native(&builder, "hyb::as_whole", 0, value->type, value, NULL);
}

/* As a guard's addresses are. */
static bool is_only_compared(const Instruction *address) {
  FOR_EACH (user, address->users)
    if (user->op != OP_NATIVE || user->type->kind != TYPE_BOOL || instruction_effects(user)) return false;
  return true;
}

void misread_indices_hide(Program *program) {
  FOR_EACH (function, program->reached) {
    function_find_users(function);
    FOR_EACH_IN_FUNCTION (user, function) {
      if ((user->op == OP_ELEMENT || user->op == OP_ADVANCE) && !is_only_compared(user)) hide_operand(user, 1, true);
      for (int i = 0; (user->op == OP_CALL || user->op == OP_RETURN) && i < user->operands.count; i++)
        hide_operand(user, i, false);
    }
  }
}
