#include "emit/wrapping_steps.h"

#include "ir/builder.h"
#include "ir/fold.h"
#include "types/types.h"

static bool has_limit_within_a_step(const Instruction *counter, int64_t step) {
  FOR_EACH (user, counter->users) {
    if (user->op == OP_CONVERT && type_is_integer(user->type) && type_scalar_size(user->type) == 4 &&
        has_limit_within_a_step(user, step))
      return true;
    if (!instruction_is_comparison(user)) continue;
    const Instruction *limit = OPERAND(user, OPERAND(user, 0) == counter);
    if (limit->op == OP_CONSTANT &&
        fold_truncate(counter->type, (uint64_t)(limit->integer + step)) != limit->integer + step)
      return true;
  }
  return false;
}

static void hide_step(Instruction *next) {
  if ((next->op != OP_ADD && next->op != OP_SUBTRACT) || next->flags & FLAG_NO_OVERFLOW ||
      !type_is_integer(next->type) || type_scalar_size(next->type) != 4)
    return;
  Instruction *counter = OPERAND(next, 0), *amount = OPERAND(next, 1);
  if (counter->op != OP_PHI || counter->block->loop != counter->block || amount->op != OP_CONSTANT) return;
  int64_t step = next->op == OP_ADD ? amount->integer : -amount->integer;
  if (step == 1 || step == -1 || !(has_limit_within_a_step(counter, step) || has_limit_within_a_step(next, step)))
    return;
  Builder builder = builder_before(next);
  OPERAND(next, 1) = build_native(&builder, "hyb::per_lane", 0, amount->type, amount, NULL);
}

void wrapping_steps_hide(Program *program) {
  if (!text_equal(program->universe->flavor, "CUDA")) return;
  FOR_EACH (function, program->reached) {
    function_find_users(function);
    FOR_EACH_IN_FUNCTION (instruction, function) hide_step(instruction);
  }
}
