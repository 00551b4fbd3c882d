#include "ir/graph.h"

enum { UNSEEN = -1, SEEN = -2 };

/* Later successors finish first, so that the result follows the order of the branches. */
static void number_in_postorder(Block *block, int *count) {
  block->index = SEEN;
  for (int i = block->successors.count - 1; i >= 0; i--)
    if (SUCCESSOR(block, i)->index == UNSEEN) number_in_postorder(SUCCESSOR(block, i), count);
  block->index = (*count)++;
}

/* All at once, since there may be thousands. */
static void remove_unseen_predecessors(Block *block) {
  int kept = 0;
  FOR_EACH (predecessor, block->predecessors) {
    if (predecessor->index == UNSEEN) continue;
    for (Instruction *phi = block->first; kept < predecessor_index && phi && phi->op == OP_PHI; phi = phi->next)
      OPERAND(phi, kept) = OPERAND(phi, predecessor_index);
    block->predecessors.items[kept++] = predecessor;
  }
  if (kept == block->predecessors.count) return;
  block->predecessors.count = kept;
  for (Instruction *phi = block->first; phi && phi->op == OP_PHI; phi = phi->next) phi->operands.count = kept;
}

void function_order_blocks(Function *function) {
  Block **blocks = function->blocks.items;
  FOR_EACH_BLOCK (block, function) block->index = UNSEEN;
  int count = 0, kept = 0;
  number_in_postorder(blocks[0], &count);
  FOR_EACH_BLOCK (block, function) {
    if (block->index == UNSEEN) continue;
    blocks[kept++] = block;
    remove_unseen_predecessors(block);
  }
  function->blocks.count = count;
  FOR_EACH_BLOCK (block, function) block->index = count - 1 - block->index;
  for (int i = 0; i < count; i++) {
    while (blocks[i]->index != i) {
      Block *moved = blocks[i];
      blocks[i] = blocks[moved->index];
      blocks[moved->index] = moved;
    }
  }
}

/* Blocks whose `enter` is this join's are known to be below `common`, so that no stretch of the tree is climbed twice.
 */
static Block *common_dominator(Block *common, Block *other, int join) {
  while (common != other && other->enter != join) {
    if (common->index > other->index) {
      common = common->dominator;
    } else {
      other->enter = join;
      other = other->dominator;
    }
  }
  return common;
}

static void number_dominator_tree(Block *block, int *clock) {
  block->enter = (*clock)++;
  FOR_EACH (child, block->dominated) number_dominator_tree(child, clock);
  block->leave = *clock;
}

/* Cooper, Harvey and Kennedy's iteration. */
void function_find_dominators(Function *function) {
  function_order_blocks(function);
  Block *entry = function->blocks.items[0];
  FOR_EACH_BLOCK (block, function) {
    block->dominator = NULL;
    block->enter = 0;
    block->dominated.count = 0;
  }
  int join = 0;
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH_BLOCK (block, function) {
      Block *dominator = NULL;
      join++;
      FOR_EACH (predecessor, block->predecessors) {
        if (predecessor == entry || predecessor->dominator)
          dominator = dominator ? common_dominator(dominator, predecessor, join) : predecessor;
      }
      changed |= block->dominator != dominator;
      block->dominator = dominator;
    }
  }
  FOR_EACH_BLOCK (block, function)
    if (block->dominator) LIST_PUSH(function->body_arena, block->dominator->dominated, block);
  int clock = 0;
  number_dominator_tree(entry, &clock);
}

bool block_dominates(const Block *first, const Block *second) {
  return first->enter <= second->enter && second->enter < first->leave;
}

static void add_to_loop(Block *block, Block *header) {
  if (block->loop) {
    for (block = block->loop; block->outer_loop;) block = block->outer_loop;
    if (block == header) return;
    block->outer_loop = header;
  } else {
    block->loop = header;
  }
  FOR_EACH (predecessor, block->predecessors) add_to_loop(predecessor, header);
}

void function_find_loops(Function *function) {
  function_find_dominators(function);
  function->is_irreducible = false;
  FOR_EACH_BLOCK (block, function) block->loop = block->outer_loop = NULL;
  /* An inner header comes after the outer one, so this finds inner loops first. */
  for (int i = function->blocks.count - 1; i >= 0; i--) {
    Block *header = function->blocks.items[i];
    FOR_EACH (latch, header->predecessors) {
      if (latch->index < header->index) continue;
      if (!block_dominates(header, latch)) {
        function->is_irreducible = true;
        continue;
      }
      header->loop = header;
      add_to_loop(latch, header);
    }
  }
}

bool block_is_in_loop(const Block *block, const Block *header) {
  const Block *loop = block->loop;
  while (loop && loop != header) loop = loop->outer_loop;
  return loop != NULL;
}

bool block_may_repeat(const Block *block) {
  return block->loop || block->function->is_irreducible;
}

bool instruction_dominates(const Instruction *first, const Instruction *second) {
  if (first->block != second->block) return block_dominates(first->block, second->block);
  while (first && first != second) first = first->next;
  return first != NULL;
}
