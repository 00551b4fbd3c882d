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
  if (partial_count != 1 || op != reduction->operation) return false;
  if (op != OP_NATIVE) return op == OP_ADD || op == OP_MULTIPLY || opcode_is(op, CLASS_BITWISE);
  if (!reduction->intrinsic)
    reduction->intrinsic = instruction_is_intrinsic(update, INTRINSIC_MAXIMUM) ? INTRINSIC_MAXIMUM : INTRINSIC_MINIMUM;
  return instruction_is_intrinsic(update, reduction->intrinsic);
}

static bool is_fold(Arena *arena, const Loop *loop, Instruction *phi, Reduction *reduction) {
  *reduction = (Reduction){.phi = phi, .operation = OP_PHI};
  LIST_PUSH(arena, reduction->updates, phi);
  FOR_EACH (update, reduction->updates) {
    FOR_EACH (user, update->users)
      if (loop_defines(loop, user) && !is_update(reduction, user)) LIST_PUSH(arena, reduction->updates, user);
  }
  FOR_EACH (update, reduction->updates)
    if (!only_folds(loop, reduction, update)) return false;
  return reduction->operation != OP_PHI && !(type_is_float(phi->type) && reduction->operation == OP_MULTIPLY);
}

/* Searches */

/* A select, or a phi that amounts to one. */
typedef struct {
  Instruction *chooser; /* the select itself, or the branch */
  Instruction *arms[2]; /* if true, and if false */
} Choice;

static bool only_computes(const Block *block) {
  FOR_EACH_INSTRUCTION (instruction, block)
    if (instruction_effects(instruction) && !(instruction->op == OP_LOAD && instruction->flags & FLAG_UNWRITTEN))
      return false;
  return true;
}

static Choice choice_of(Instruction *value) {
  if (value->op == OP_SELECT) return (Choice){value, {OPERAND(value, 1), OPERAND(value, 2)}};
  if (value->op != OP_PHI || value->operands.count != 2) return (Choice){0};
  Block *join = value->block, *fork = join->dominator;
  if (fork->last->op != OP_BRANCH) return (Choice){0};
  Choice choice = {.chooser = fork->last};
  FOR_EACH (arm, fork->successors) {
    bool is_short = arm->successors.count == 1 && SUCCESSOR(arm, 0) == join && only_computes(arm);
    if (arm != join && !is_short) return (Choice){0};
    choice.arms[arm_index] = OPERAND(value, block_predecessor_index(join, arm == join ? fork : arm));
  }
  return choice;
}

static Instruction *next_of(const Loop *loop, const Instruction *phi) {
  return OPERAND(phi, !block_predecessor_index(loop->header, loop->entering));
}

static bool has_only_updates_for_users(const Loop *loop, const Reduction *reduction) {
  FOR_EACH (update, reduction->updates) {
    FOR_EACH (user, update->users)
      if (loop_defines(loop, user) && !is_update(reduction, user)) return false;
  }
  return true;
}

static bool find_companions(Arena *arena, const Loop *loop, Reduction *reduction) {
  Instruction *test = reduction->test;
  int kept = reduction->wins_if;
  InstructionList taken = {0};
  LIST_PUSH(arena, reduction->updates, test);
  for (Instruction *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next) {
    Choice choice = choice_of(next_of(loop, phi));
    if (!choice.chooser || OPERAND(choice.chooser, 0) != test || choice.arms[kept] != phi) continue;
    if (phi != reduction->phi) LIST_PUSH(arena, reduction->companions, phi);
    LIST_PUSH(arena, reduction->updates, phi);
    LIST_PUSH(arena, reduction->updates, next_of(loop, phi));
    LIST_PUSH(arena, reduction->updates, choice.chooser);
    LIST_PUSH(arena, taken, choice.arms[!kept]);
  }
  FOR_EACH (value, taken)
    if (is_update(reduction, value)) return false;
  FOR_EACH (update, reduction->updates) {
    /* Nothing else may depend on the branch, and the header alone takes what was chosen. */
    for (const Instruction *phi = update->block->first; update->block != loop->header && phi->op == OP_PHI;
         phi = phi->next)
      if (update->op == OP_PHI && !is_update(reduction, phi)) return false;
  }
  return has_only_updates_for_users(loop, reduction);
}

static bool is_search(Arena *arena, const Loop *loop, Instruction *phi, Reduction *reduction) {
  if (!loop->entering || phi->operands.count != 2) return false;
  *reduction = (Reduction){.phi = phi, .operation = OP_SELECT};
  Choice choice = choice_of(next_of(loop, phi));
  if (!choice.chooser || !instruction_is_ordering(OPERAND(choice.chooser, 0))) return false;
  const Instruction *test = reduction->test = OPERAND(choice.chooser, 0);
  int kept = choice.arms[1] == phi, side = OPERAND(test, 1) == phi;
  if (choice.arms[kept] != phi || OPERAND(test, side) != phi || OPERAND(test, !side) != choice.arms[!kept])
    return false;
  /* A NaN that wins would make all before it count for nothing. */
  if (!kept && type_is_float(phi->type)) return false;
  Opcode holds = side ? test->op : opcode_mirrored(test->op);
  reduction->preference = kept ? holds : opcode_opposite(holds);
  reduction->wins_if = kept;
  return find_companions(arena, loop, reduction);
}

bool reduction_of(Arena *arena, const Loop *loop, Instruction *phi, Reduction *reduction) {
  return is_fold(arena, loop, phi, reduction) || is_search(arena, loop, phi, reduction);
}

bool reduction_is_idempotent(const Reduction *reduction) {
  return reduction->operation == OP_NATIVE || reduction->operation == OP_SELECT;
}

bool reduction_is_associative(const Reduction *reduction) {
  return type_is_integer(reduction->phi->type) || reduction_is_idempotent(reduction);
}

int64_t reduction_identity(const Reduction *reduction) {
  return reduction->operation == OP_AND ? -1 : reduction->operation == OP_MULTIPLY;
}
