/* graph_cleanup.c: dead branches, empty blocks and straight lines. */
#include "passes/passes.h"

#include "ir/builder.h"

Block *block_chosen_successor(const Block *block, int64_t value) {
  const Instruction *last = block->last;
  if (last->op == OP_BRANCH) return SUCCESSOR(block, !value);
  return SUCCESSOR(block, value >= 0 && value < last->integer ? last->cases[value] : 0);
}

static Block *known_successor(Block *block) {
  Instruction *last = block->last;
  if (last->op != OP_BRANCH && last->op != OP_SWITCH) return NULL;
  const Instruction *value = instruction_resolve(OPERAND(last, 0));
  if (block->successors.count == 1) return SUCCESSOR(block, 0);
  return value->op == OP_CONSTANT ? block_chosen_successor(block, value->integer) : NULL;
}

static void absorb_successor(Block *block) {
  Block *next = SUCCESSOR(block, 0);
  while (next->first->op == OP_PHI) instruction_replace(next->first, instruction_resolve(OPERAND(next->first, 0)));
  instruction_remove(block->last);
  next->predecessors.count = 0;
  block_move_tail(next->first, block);
}

static bool bypass(Block *empty) {
  Block *target = SUCCESSOR(empty, 0);
  bool changed = false;
  for (int i = empty->predecessors.count - 1; i >= 0 && target != empty; i--) {
    Block *from = empty->predecessors.items[i];
    bool is_joined = false;
    FOR_EACH (successor, from->successors) is_joined |= successor == target;
    if (is_joined && (from->last->op != OP_BRANCH || !block_edges_agree(target, from, empty))) continue;
    if (is_joined)
      block_jump_to(from, target);
    else
      block_redirect(from, empty, target, empty);
    changed = true;
  }
  return changed;
}

bool simplify_graph(Function *function) {
  bool changed = false;
  FOR_EACH_BLOCK (block, function) {
    Block *known = known_successor(block);
    if (known) block_jump_to(block, known);
    changed |= known != NULL;
  }
  if (changed) return true;
  FOR_EACH_BLOCK (block, function) {
    if (!block->last || (block_index && !block->predecessors.count)) continue;
    while (block->last->op == OP_JUMP && SUCCESSOR(block, 0)->predecessors.count == 1 && SUCCESSOR(block, 0) != block) {
      absorb_successor(block);
      changed = true;
    }
    if (block->first->op == OP_JUMP) changed |= bypass(block);
  }
  return changed;
}
