#include "passes/duplication.h"

#include "ir/builder.h"
#include "ir/graph.h"

bool instruction_must_be_unique(const Instruction *instruction) {
  return instruction_effects(instruction) & (EFFECT_BARRIER | EFFECT_SHARED | EFFECT_LOOP) ||
         (instruction->flags & FLAG_ON_STACK && instruction->op != OP_NEW_OBJECT);
}

static Instruction *slot_for(Builder *builder, const Instruction *value) {
  Instruction *slot = build_slot(builder, value->type, NULL);
  slot->variable = value->variable;
  return slot;
}

/* Without folding, which could reach into another block. */
static Instruction *insert_access(Builder *builder, Instruction *slot, Instruction *stored) {
  Instruction *access =
      build_draft(builder, stored ? OP_STORE : OP_LOAD, stored ? NULL : slot->type->element, slot, stored);
  instruction_insert(access, builder->block, builder->before);
  return access;
}

static void demote_phi(Instruction *phi) {
  Builder builder = builder_before(phi);
  Instruction *slot = slot_for(&builder, phi);
  FOR_EACH (predecessor, phi->block->predecessors) {
    Builder at_end = builder_before(predecessor->last);
    insert_access(&at_end, slot, OPERAND(phi, predecessor_index));
  }
  instruction_replace(phi, insert_access(&builder, slot, NULL));
}

static void demote_value(Instruction *value) {
  Instruction *slot = NULL;
  FOR_EACH (user, value->users) {
    if (user->block == value->block) continue;
    if (!slot) {
      Builder after = builder_before(value->next);
      insert_access(&after, slot = slot_for(&after, value), value);
    }
    Builder builder = builder_before(user);
    FOR_EACH (operand, user->operands)
      if (operand == value) OPERAND(user, operand_index) = insert_access(&builder, slot, NULL);
  }
}

void function_demote_values(Function *function) {
  FOR_EACH_IN_FUNCTION (phi, function)
    if (phi->op == OP_PHI) demote_phi(phi);
  function_find_users(function);
  FOR_EACH_IN_FUNCTION (value, function) demote_value(value);
}

void block_retarget(Block *from, Block *old, Block *target) {
  block_redirect(from, old, target, NULL);
}

static Block *copy_block(Block *block) {
  Block *copy = block_new(block->function);
  FOR_EACH_INSTRUCTION (instruction, block) {
    Instruction *own = instruction->scratch = instruction_copy(block->function, instruction);
    FOR_EACH (operand, own->operands)
      if (operand->block) OPERAND(own, operand_index) = operand->scratch;
    instruction_insert(own, copy, NULL);
  }
  return copy;
}

bool duplicate_for_entries(Function *function, BlockList blocks, const bool *cycle) {
  FOR_EACH (block, blocks) {
    FOR_EACH_INSTRUCTION (instruction, block)
      if (instruction_must_be_unique(instruction)) return false;
  }
  function_demote_values(function);
  FOR_EACH_BLOCK (block, function) block->scratch = block;
  FOR_EACH (block, blocks) block->scratch = copy_block(block);
  FOR_EACH (block, blocks) {
    for (int i = block->predecessors.count - 1; i >= 0; i--) {
      Block *from = block->predecessors.items[i];
      if (!cycle[from->index]) block_retarget(from, block, block->scratch);
    }
  }
  FOR_EACH (block, blocks) {
    FOR_EACH (successor, block->successors) block_add_edge(block->scratch, successor->scratch);
  }
  return true;
}

static void mark_reached(Block *block, const Block *header, bool is_backwards, bool *marks) {
  if (block->index <= header->index || marks[block->index]) return;
  marks[block->index] = true;
  BlockList neighbours = is_backwards ? block->predecessors : block->successors;
  FOR_EACH (neighbour, neighbours) mark_reached(neighbour, header, is_backwards, marks);
}

static bool split_cycle(Block *header) {
  Function *function = header->function;
  bool *is_after = NEW_ARRAY(function->body_arena, bool, function->blocks.count);
  bool *cycle = NEW_ARRAY(function->body_arena, bool, function->blocks.count);
  FOR_EACH (successor, header->successors) mark_reached(successor, header, false, is_after);
  FOR_EACH (latch, header->predecessors) mark_reached(latch, header, true, cycle);
  BlockList blocks = {0};
  FOR_EACH_BLOCK (block, function) {
    cycle[block_index] &= is_after[block_index];
    if (cycle[block_index]) LIST_PUSH(function->body_arena, blocks, block);
  }
  cycle[header->index] = true;
  return duplicate_for_entries(function, blocks, cycle);
}

bool split_irreducible_cycle(Function *function) {
  function_find_dominators(function);
  FOR_EACH_BLOCK (header, function) {
    FOR_EACH (latch, header->predecessors)
      if (latch->index > header->index && !block_dominates(header, latch)) return split_cycle(header);
  }
  return false;
}
