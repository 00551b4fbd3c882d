#include "ir/draft.h"

#include "ir/graph.h"

void draft_begin(Function *function) {
  function->body_arena = arena_open_scratch(function->arena);
}

static InstructionList empty_list(Arena *arena, int capacity) {
  return (InstructionList){NEW_ARRAY(arena, Instruction *, capacity), 0, capacity};
}

/* The operands follow when they are next resolved. */
static Instruction *move_instruction(Arena *arena, Instruction *instruction, Instruction *moved) {
  *moved = *instruction;
  moved->operands = empty_list(arena, instruction->operands.count);
  moved->users = empty_list(arena, instruction->users.count);
  moved->scratch = NULL;
  FOR_EACH (operand, instruction->operands) LIST_PUSH(arena, moved->operands, operand);
  return instruction->replacement = moved;
}

/* Returns the next free place. */
static Instruction *move_instructions(Arena *arena, const Block *from, Block *to, Instruction *place) {
  FOR_EACH_INSTRUCTION (instruction, from) {
    FOR_EACH (operand, instruction->operands) {
      if (opcode_outlives_draft(operand->op))
        operand->users = (InstructionList){0};
      else if (instruction_is_floating(operand) && !operand->replacement)
        move_instruction(arena, operand, NEW(arena, Instruction));
    }
    instruction_insert(move_instruction(arena, instruction, place++), to, NULL);
  }
  return place;
}

static BlockList moved_blocks(Arena *arena, BlockList old, Block *moved) {
  BlockList list = {NEW_ARRAY(arena, Block *, old.count), old.count, old.count};
  FOR_EACH (block, old) list.items[block_index] = &moved[block->index];
  return list;
}

void draft_end(Function *function) {
  Arena *arena = function->arena, *draft = function->body_arena;
  Block *moved = NEW_ARRAY(arena, Block, function->blocks.count);
  int count = 0;
  FOR_EACH_IN_FUNCTION (instruction, function) count++;
  Instruction *place = NEW_ARRAY(arena, Instruction, count);
  FOR_EACH (parameter, function->parameters) parameter->users = (InstructionList){0};
  FOR_EACH_BLOCK (block, function) {
    moved[block_index] = (Block){.function = function,
                                 .predecessors = moved_blocks(arena, block->predecessors, moved),
                                 .successors = moved_blocks(arena, block->successors, moved)};
    place = move_instructions(arena, block, &moved[block_index], place);
  }
  function->blocks = moved_blocks(arena, function->blocks, moved);
  if (function->refusal) function->refusal = instruction_resolve(function->refusal);
  function->body_arena = arena;
  function_find_users(function);
  function_find_loops(function);
  arena_close_scratch(draft);
}

void draft_discard(Function *function) {
  FOR_EACH (parameter, function->parameters) parameter->users = (InstructionList){0};
  function->blocks = (BlockList){0};
  arena_close_scratch(function->body_arena);
  function->body_arena = function->arena;
}
