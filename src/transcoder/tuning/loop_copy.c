/* loop_copy.c: values that leave the loop go through slots, so that promoting those joins the two versions. */
#include "tuning/loop_copy.h"

#include "ir/graph.h"

/* Each version gets its own faults, which keeps the generated code free of gotos. */
static void send_through_slot(Instruction *value, const Block *header) {
  Instruction *slot = NULL;
  FOR_EACH (user, value->users) {
    FOR_EACH (operand, user->operands) {
      Instruction *place = user->op == OP_PHI ? user->block->predecessors.items[operand_index]->last : user;
      if (operand != value || block_belongs_to_loop(place->block, header)) continue;
      Builder builder = builder_before(place);
      if (!slot) slot = build_slot(&builder, value->type, value->variable ? value->variable->text : NULL);
      OPERAND(user, operand_index) = build_load(&builder, slot);
    }
  }
  if (!slot) return;
  Instruction *next = value->next;
  while (next->op == OP_PHI) next = next->next;
  Builder builder = builder_before(next);
  build_store(&builder, slot, value);
}

static void *copy_of(const Map *copies, void *original) {
  void *copy = map_get_pair(copies, original, NULL);
  return copy ? copy : original;
}

static void connect(const Map *copies, Block *block, Block *entry) {
  Arena *arena = block->function->arena;
  Block *copy = copy_of(copies, block);
  FOR_EACH (predecessor, block->predecessors) {
    Block *twin = copy_of(copies, predecessor);
    LIST_PUSH(arena, copy->predecessors, twin == predecessor ? entry : twin);
  }
  FOR_EACH (successor, block->successors) {
    LIST_PUSH(arena, copy->successors, (Block *)copy_of(copies, successor));
    if (LIST_LAST(copy->successors) != successor) continue;
    int edge = block_predecessor_index(successor, block);
    for (Instruction *phi = successor->first; phi->op == OP_PHI; phi = phi->next)
      LIST_PUSH(arena, phi->operands, (Instruction *)copy_of(copies, OPERAND(phi, edge)));
    LIST_PUSH(arena, successor->predecessors, copy);
  }
  FOR_EACH_INSTRUCTION (instruction, copy) {
    FOR_EACH (operand, instruction->operands) OPERAND(instruction, operand_index) = copy_of(copies, operand);
  }
}

Block *loop_copy(Block *header, Block *entry) {
  Function *function = header->function;
  Arena *arena = function->arena;
  BlockList blocks = {0};
  FOR_EACH_BLOCK (block, function)
    if (block_belongs_to_loop(block, header)) LIST_PUSH(arena, blocks, block);
  FOR_EACH (block, blocks) {
    FOR_EACH_INSTRUCTION (value, block) send_through_slot(value, header);
  }
  Map copies = {0};
  FOR_EACH (block, blocks) {
    Block *copy = *map_place_pair(arena, &copies, block, NULL) = block_new(function);
    FOR_EACH_INSTRUCTION (instruction, block)
      instruction_insert(*map_place_pair(arena, &copies, instruction, NULL) = instruction_copy(function, instruction),
                         copy, NULL);
  }
  FOR_EACH (block, blocks) connect(&copies, block, entry);
  Builder builder = builder_at_end(entry);
  build(&builder, OP_JUMP, NULL, NULL, NULL);
  LIST_PUSH(arena, entry->successors, (Block *)copy_of(&copies, header));
  return SUCCESSOR(entry, 0);
}

Instruction *loop_copy_invariant(Builder *builder, const Loop *loop, Instruction *value) {
  if (!loop_defines(loop, value)) return value;
  Instruction *copy = instruction_copy(builder->function, value);
  FOR_EACH (operand, value->operands) OPERAND(copy, operand_index) = loop_copy_invariant(builder, loop, operand);
  /* Its proof may have rested on the loop's running. */
  copy->flags &= ~FLAG_NO_OVERFLOW;
  instruction_insert(copy, builder->block, builder->before);
  return copy;
}
