#include "passes/clone.h"

#include "ir/graph.h"
#include "ir/program.h"

static void copy_operands(Function *into, Instruction **copies, Instruction *instruction) {
  FOR_EACH (operand, instruction->operands) {
    if (!copies[operand->id]) copies[operand->id] = instruction_copy(into, operand); /* it is floating */
    OPERAND(instruction, operand_index) = copies[operand->id];
  }
  if (!instruction_has(instruction, PROPERTY_RUNS_SCALAR)) return;
  const Instruction *scalar = instruction->scalar;
  instruction->scalar = instruction_copy(into, scalar);
  instruction->scalar->users = scalar->users;
  copy_operands(into, copies, instruction->scalar);
}

BlockList clone_body(const Function *source, Function *into, Instruction **arguments) {
  Instruction **copies = NEW_ARRAY(into->body_arena, Instruction *, source->id_limit);
  FOR_EACH (parameter, source->parameters) copies[parameter->id] = arguments[parameter_index];
  into->drops_index |= source->drops_index;
  into->imposed_needs |= source->imposed_needs;
  BlockList blocks = {0};
  FOR_EACH_BLOCK (block, source) {
    Block *copy = block_new(into);
    LIST_PUSH(into->body_arena, blocks, copy);
    FOR_EACH_INSTRUCTION (instruction, block)
      instruction_insert(copies[instruction->id] = instruction_copy(into, instruction), copy, NULL);
  }
  FOR_EACH (copy, blocks) {
    const Block *block = source->blocks.items[copy_index];
    FOR_EACH (successor, block->successors)
      LIST_PUSH(into->body_arena, copy->successors, blocks.items[successor->index]);
    FOR_EACH (predecessor, block->predecessors)
      LIST_PUSH(into->body_arena, copy->predecessors, blocks.items[predecessor->index]);
    FOR_EACH_INSTRUCTION (instruction, copy) copy_operands(into, copies, instruction);
  }
  return blocks;
}

Function *clone_declaration(const Function *source) {
  Function *clone = program_new_function(source->program, source->name, source->result);
  clone->method = source->method;
  clone->subject = source->subject;
  clone->position = source->position;
  clone->is_library = source->is_library;
  clone->is_library_loop = source->is_library_loop;
  block_new(clone);
  return clone;
}

Instruction *clone_parameter(Function *into, const Instruction *parameter) {
  Instruction *clone = function_add_parameter(into, parameter->type, parameter->text);
  clone->flags = parameter->flags;
  clone->variable = parameter->variable;
  return clone;
}

Function *clone_function(const Function *source) {
  Function *clone = program_new_function(source->program, source->name, source->result);
  *clone = *source;
  clone->body_arena = clone->arena;
  clone->parameters = (InstructionList){0};
  clone->blocks = (BlockList){0};
  clone->id_limit = 0;
  clone->is_reached = false;
  FOR_EACH (parameter, source->parameters) clone_parameter(clone, parameter)->usage = parameter->usage;
  clone_body(source, clone, clone->parameters.items);
  function_order_blocks(clone);
  function_find_users(clone);
  return clone;
}
