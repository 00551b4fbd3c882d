/* conditions.c: if-conversion. C# compiles `&&`, `||` and `?:` to branches, which would come out as gotos and
 * temporaries. Accepts two branches in a row with a common target, and a branch whose arms only choose one value.
 *
 *   if (a) { if (b) goto T; } goto F;        ->   if (a && b) goto T; else goto F;
 *   if (c) t = x + 1; else t = y; use(t)     ->   use(select(c, x + 1, y))
 *
 * Limits: an arm has at most 8 instructions, which name no variable, cannot fault and read no memory. */
#include "passes/passes.h"

#include "ir/builder.h"

enum { MOST_SPECULATED = 8 };

static bool reads_thread_index(const Block *block) {
  for (const Instruction *instruction = block->first; instruction; instruction = instruction->next)
    if (instruction->op == OP_THREAD_VALUE) return true;
  return false;
}

static bool can_speculate(const Instruction *instruction) {
  Opcode op = instruction->op;
  if (instruction->variable) return false;
  if (op == OP_DIVIDE || op == OP_REMAINDER)
    return OPERAND(instruction, 1)->op == OP_CONSTANT && OPERAND(instruction, 1)->integer > 0;
  /* The first that a launch reads makes it run on every thread. */
  if (op == OP_THREAD_VALUE) return reads_thread_index(instruction->block->predecessors.items[0]);
  return opcode_is(op, CLASS_COMPUTATION) || op == OP_EXTRACT || op == OP_LENGTH;
}

/* Entered only from the branch before it, and harmless to run when it was not chosen. */
static bool can_speculate_arm(const Block *block, Opcode terminator) {
  if (block->predecessors.count != 1 || block->last->op != terminator) return false;
  int count = 0;
  for (const Instruction *instruction = block->first; instruction != block->last; instruction = instruction->next)
    if (!can_speculate(instruction) || ++count > MOST_SPECULATED) return false;
  return true;
}

static void hoist(Block *arm, Block *into) {
  while (arm != into && arm->first != arm->last) {
    Instruction *instruction = arm->first;
    instruction_remove(instruction);
    instruction_insert(instruction, into, into->last);
  }
}

static Instruction *condition_for(Builder *builder, Block *block, int side) {
  Instruction *condition = OPERAND(block->last, 0);
  return side ? build(builder, OP_NOT, condition->type, condition, NULL) : condition;
}

/* Two branches in a row with a common target. */
static bool merge_branches(Block *block, int side) {
  Block *second = SUCCESSOR(block, side), *common = SUCCESSOR(block, !side);
  if (!can_speculate_arm(second, OP_BRANCH)) return false;
  int other_side = SUCCESSOR(second, 0) == common;
  Block *other = SUCCESSOR(second, other_side);
  if (SUCCESSOR(second, !other_side) != common || !block_edges_agree(common, block, second)) return false;
  hoist(second, block);
  Builder builder = builder_before(block->last);
  /* To keep the sides as they are: both lead to `other` on the true side, or either leads to `common` there. */
  Instruction *test = condition_for(&builder, second, side ? !other_side : other_side);
  OPERAND(block->last, 0) = build(&builder, side ? OP_OR : OP_AND, test->type, OPERAND(block->last, 0), test);
  block_redirect(block, second, other, second);
  block_remove_terminator(second);
  return true;
}

/* A branch whose arms only choose one temporary value. */
static bool merge_choice(Block *block) {
  Block *arms[2], *joins[2];
  for (int side = 0; side < 2; side++) {
    Block *successor = SUCCESSOR(block, side);
    arms[side] = can_speculate_arm(successor, OP_JUMP) ? successor : block;
    joins[side] = arms[side] == block ? successor : SUCCESSOR(successor, 0);
  }
  if (joins[0] != joins[1]) return false;
  int edges[] = {block_predecessor_index(joins[0], arms[0]), block_predecessor_index(joins[0], arms[1])};
  Instruction *choice = NULL;
  for (Instruction *phi = joins[0]->first; phi->op == OP_PHI; phi = phi->next) {
    if (instructions_are_same(OPERAND(phi, edges[0]), OPERAND(phi, edges[1]))) continue;
    if (choice || phi->type->kind == TYPE_STRUCT || joins[0]->index <= block->index) return false;
    choice = phi;
  }
  if (!choice) return false;
  hoist(arms[0], block);
  hoist(arms[1], block);
  Builder builder = builder_before(block->last);
  Instruction *value =
      build_select(&builder, OPERAND(block->last, 0), OPERAND(choice, edges[0]), OPERAND(choice, edges[1]));
  OPERAND(choice, edges[0]) = OPERAND(choice, edges[1]) = value;
  block_jump_to(block, SUCCESSOR(block, 0));
  return true;
}

bool merge_conditions(Function *function) {
  function_find_users(function);
  bool changed = false;
  for (int i = function->blocks.count - 1; i >= 0; i--) {
    Block *block = function->blocks.items[i];
    /* Inlining needs the way to a handler as it is. */
    if (block->last && block->last->op == OP_BRANCH && OPERAND(block->last, 0)->op != OP_CAUGHT)
      changed |= merge_branches(block, 0) || merge_branches(block, 1) || merge_choice(block);
  }
  return changed;
}
