#include "loops/reductions.h"

#include "types/types.h"

static bool is_update(const Reduction *reduction, const Instruction *value) {
  FOR_EACH (update, reduction->updates)
    if (update == value) return true;
  return false;
}

static bool only_folds(const Loop *loop, Reduction *reduction, const Instruction *update) {
  int partial_count = 0;
  FOR_EACH (operand, update->operands)
    partial_count +=
        is_update(reduction, operand) || (update == reduction->phi && !loop_defines(loop, operand) &&
                                          !loop_has_block(loop, update->block->predecessors.items[operand_index]));
  if (update->op == OP_PHI)
    return partial_count == update->operands.count && (update == reduction->phi || update->block != loop->header);
  if (update->op == OP_SELECT) return partial_count == 2 && !is_update(reduction, OPERAND(update, 0));
  Opcode op = update->op == OP_SUBTRACT && is_update(reduction, OPERAND(update, 0)) ? OP_ADD : update->op;
  if (reduction->operation == OP_PHI) reduction->operation = op;
  return partial_count == 1 && op == reduction->operation &&
         (op == OP_ADD || op == OP_MULTIPLY || opcode_is(op, CLASS_BITWISE));
}

bool reduction_of(Arena *arena, const Loop *loop, Instruction *phi, Reduction *reduction) {
  *reduction = (Reduction){.phi = phi, .operation = OP_PHI};
  LIST_PUSH(arena, reduction->updates, phi);
  FOR_EACH (update, reduction->updates) {
    FOR_EACH (user, update->users)
      if (loop_defines(loop, user) && !is_update(reduction, user)) LIST_PUSH(arena, reduction->updates, user);
  }
  FOR_EACH (update, reduction->updates)
    if (!only_folds(loop, reduction, update)) return false;
  return reduction->operation != OP_PHI && !(type_is_float(phi->type) && reduction->operation != OP_ADD);
}

int64_t reduction_identity(const Reduction *reduction) {
  return reduction->operation == OP_AND ? -1 : reduction->operation == OP_MULTIPLY;
}
