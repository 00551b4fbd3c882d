/* blocks.c: blocks, and the edges between them. */
#include "ir/ir.h"

Block *block_new(Function *function) {
  Block *block = NEW(function->body_arena, Block);
  block->function = function;
  block->index = function->blocks.count;
  LIST_PUSH(function->body_arena, function->blocks, block);
  return block;
}

/* The end of a long switch has thousands of predecessors. Those of such a block remember their `edge`. */
enum { MOST_SEARCHED = 16 };

static void note_edge(const Block *block, int edge) {
  if (block->predecessors.count > MOST_SEARCHED) block->predecessors.items[edge]->edge = edge;
}

static void add_predecessor(Block *block, Block *predecessor) {
  LIST_PUSH(block->function->body_arena, block->predecessors, predecessor);
  note_edge(block, block->predecessors.count - 1);
}

static void replace_predecessor(Block *block, const Block *old, Block *predecessor) {
  int edge = block_predecessor_index(block, old);
  block->predecessors.items[edge] = predecessor;
  note_edge(block, edge);
}

Instruction *block_first_after_phis(const Block *block) {
  Instruction *first = block->first;
  while (first->op == OP_PHI) first = first->next;
  return first;
}

void block_add_edge(Block *from, Block *to) {
  LIST_PUSH(from->function->body_arena, from->successors, to);
  add_predecessor(to, from);
}

int block_predecessor_index(const Block *block, const Block *predecessor) {
  int edge = predecessor->edge;
  if (edge < block->predecessors.count && block->predecessors.items[edge] == predecessor) return edge;
  edge = -1;
  for (int i = block->predecessors.count - 1; i >= 0; i--) {
    note_edge(block, i);
    if (block->predecessors.items[i] == predecessor) edge = i;
  }
  return edge;
}

void block_remove_predecessor(Block *block, const Block *predecessor) {
  int index = block_predecessor_index(block, predecessor);
  LIST_REMOVE(block->predecessors, index);
  for (Instruction *phi = block->first; phi && phi->op == OP_PHI; phi = phi->next) LIST_REMOVE(phi->operands, index);
}

void block_remove_terminator(Block *block) {
  FOR_EACH (successor, block->successors) block_remove_predecessor(successor, block);
  block->successors.count = 0;
  instruction_remove(block->last);
}

void block_jump_to(Block *block, Block *target) {
  FOR_EACH (successor, block->successors)
    if (successor != target) block_remove_predecessor(successor, block);
  SUCCESSOR(block, 0) = target;
  block->successors.count = 1;
  block->last->op = OP_JUMP;
  block->last->operands.count = 0;
}

void block_redirect(Block *from, Block *old, Block *target, const Block *model) {
  Arena *arena = from->function->body_arena;
  for (Instruction *phi = target->first; phi->op == OP_PHI; phi = phi->next)
    LIST_PUSH(arena, phi->operands, OPERAND(phi, block_predecessor_index(target, model)));
  FOR_EACH (successor, from->successors)
    if (successor == old) SUCCESSOR(from, successor_index) = target;
  block_remove_predecessor(old, from);
  add_predecessor(target, from);
}

bool block_edges_agree(const Block *block, const Block *first, const Block *second) {
  int one = block_predecessor_index(block, first), other = block_predecessor_index(block, second);
  for (Instruction *phi = block->first; phi->op == OP_PHI; phi = phi->next)
    if (!instructions_are_same(instruction_resolve(OPERAND(phi, one)), instruction_resolve(OPERAND(phi, other))))
      return false;
  return true;
}

void block_move_tail(Instruction *first, Block *to) {
  Block *from = first->block;
  for (Instruction *instruction = first, *next = NULL; instruction; instruction = next) {
    next = instruction->next;
    instruction_remove(instruction);
    instruction_insert(instruction, to, NULL);
  }
  to->successors = from->successors;
  from->successors = (BlockList){0};
  FOR_EACH (successor, to->successors) replace_predecessor(successor, from, to);
}

Block *block_split_edge(Block *from, Block *to) {
  Block *middle = block_new(from->function);
  FOR_EACH (successor, from->successors)
    if (successor == to) SUCCESSOR(from, successor_index) = middle;
  replace_predecessor(to, from, middle);
  add_predecessor(middle, from);
  return middle;
}

Block *block_insert_on_edge(Block *from, Block *to) {
  Block *middle = block_split_edge(from, to);
  Function *function = from->function;
  instruction_insert(instruction_new(function, OP_JUMP, from->last->type), middle, NULL);
  LIST_PUSH(function->body_arena, middle->successors, to);
  return middle;
}
