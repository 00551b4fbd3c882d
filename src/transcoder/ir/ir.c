#include "ir/ir.h"

#include "types/types.h"

typedef struct {
  const char *text;
  int effects;
} OpcodeInfo;

#define OPCODE_ROW(name, text, effects) {text, effects},
static const OpcodeInfo opcodes[OPCODE_COUNT] = {IR_OPCODES(OPCODE_ROW)};

const char *opcode_text(Opcode op) {
  return opcodes[op].text;
}

Opcode opcode_opposite(Opcode comparison) {
  static const Opcode opposites[OPCODE_COUNT] = {
      [OP_EQUAL] = OP_NOT_EQUAL, OP_EQUAL, OP_GREATER_EQUAL, OP_GREATER, OP_LESS_EQUAL, OP_LESS};
  return opposites[comparison];
}

int instruction_effects(const Instruction *instruction) {
  int effects = opcodes[instruction->op].effects;
  if (instruction->op == OP_NATIVE) effects = (int)instruction->integer;
  if (instruction_is_call(instruction)) effects |= instruction->callee->effects;
  if (effects & EFFECT_BARRIER) effects |= EFFECT_THREAD | EFFECT_ORDERED;
  if (instruction->flags & FLAG_VOLATILE) effects |= EFFECT_ORDERED;
  /* Declaring the storage is tied to its place, since each execution clears it. */
  return instruction->flags & FLAG_ON_STACK ? EFFECT_ORDERED : effects;
}

bool instruction_is_floating(const Instruction *instruction) {
  return instruction->op < OP_PHI;
}

bool instruction_is_terminator(const Instruction *instruction) {
  return instruction->op >= OP_JUMP;
}

bool instruction_is_allocation(const Instruction *instruction) {
  return instruction->op >= OP_NEW_OBJECT && instruction->op <= OP_STACK_ALLOCATE;
}

bool instruction_is_comparison(const Instruction *instruction) {
  return instruction->op >= OP_EQUAL && instruction->op <= OP_GREATER_EQUAL;
}

bool instruction_is_call(const Instruction *instruction) {
  return instruction->op == OP_CALL || instruction->op == OP_PARALLEL_FOR;
}

bool instruction_is_zero(const Instruction *instruction) {
  return instruction->op == OP_CONSTANT && instruction->integer == 0;
}

bool instructions_are_same(const Instruction *first, const Instruction *second) {
  return first == second ||
         (first->op == OP_CONSTANT && second->op == OP_CONSTANT && first->integer == second->integer);
}

int instruction_first_argument(const Instruction *instruction) {
  return instruction->op == OP_PARALLEL_FOR ? 2 * (int)instruction->integer : 0;
}

Instruction *instruction_new(Function *function, Opcode op, Type *type) {
  Instruction *instruction = NEW(function->arena, Instruction);
  instruction->op = op;
  instruction->type = type;
  instruction->id = function->id_limit++;
  return instruction;
}

Instruction *instruction_copy(Function *function, const Instruction *original) {
  Instruction *copy = NEW(function->arena, Instruction);
  *copy = *original;
  copy->id = function->id_limit++;
  copy->operands = copy->users = (InstructionList){0};
  copy->block = NULL;
  copy->previous = copy->next = NULL;
  FOR_EACH (operand, original->operands) LIST_PUSH(function->arena, copy->operands, operand);
  return copy;
}

void instruction_insert(Instruction *instruction, Block *block, Instruction *before) {
  instruction->block = block;
  instruction->next = before;
  instruction->previous = before ? before->previous : block->last;
  *(instruction->previous ? &instruction->previous->next : &block->first) = instruction;
  *(before ? &before->previous : &block->last) = instruction;
}

void instruction_remove(Instruction *instruction) {
  Block *block = instruction->block;
  if (!block) return;
  *(instruction->previous ? &instruction->previous->next : &block->first) = instruction->next;
  *(instruction->next ? &instruction->next->previous : &block->last) = instruction->previous;
  instruction->block = NULL;
}

void instruction_replace(Instruction *instruction, Instruction *replacement) {
  instruction_remove(instruction);
  instruction->replacement = replacement;
  if (!replacement->variable && !instruction_is_floating(replacement)) replacement->variable = instruction->variable;
}

Instruction *instruction_resolve(Instruction *instruction) {
  Instruction *last = instruction;
  while (last->replacement) last = last->replacement;
  for (Instruction *next = NULL; instruction != last; instruction = next) {
    next = instruction->replacement;
    instruction->replacement = last;
  }
  return last;
}

void instruction_resolve_operands(Instruction *instruction) {
  FOR_EACH (operand, instruction->operands) OPERAND(instruction, operand_index) = instruction_resolve(operand);
}

Instruction *instruction_strip_casts(Instruction *instruction) {
  for (instruction = instruction_resolve(instruction); instruction->op == OP_CONVERT;) {
    Instruction *source = instruction_resolve(OPERAND(instruction, 0));
    bool are_addresses = type_is_address(source->type) && type_is_address(instruction->type);
    if (!are_addresses && (type_is_value(source->type) || source->type->kind != instruction->type->kind)) break;
    instruction = source;
  }
  return instruction;
}

Instruction *instruction_address_root(Instruction *address) {
  address = instruction_strip_casts(address);
  while (address->op == OP_FIELD || address->op == OP_ELEMENT || address->op == OP_ADVANCE)
    address = instruction_strip_casts(OPERAND(address, 0));
  return address;
}

Instruction *function_add_parameter(Function *function, Type *type, const char *name) {
  Instruction *parameter = instruction_new(function, OP_PARAMETER, type);
  parameter->text = name;
  parameter->integer = function->parameters.count;
  LIST_PUSH(function->arena, function->parameters, parameter);
  return parameter;
}

void function_find_users(Function *function) {
  FOR_EACH (parameter, function->parameters) parameter->users.count = 0;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    instruction_resolve_operands(instruction);
    instruction->users.count = 0;
    FOR_EACH (operand, instruction->operands) operand->users.count = 0;
  }
  FOR_EACH_IN_FUNCTION (instruction, function) {
    FOR_EACH (operand, instruction->operands) LIST_PUSH(function->arena, operand->users, instruction);
  }
}

int function_size(const Function *function) {
  int size = 0;
  FOR_EACH_IN_FUNCTION (instruction, function)
    size += instruction->op != OP_FIELD && instruction->op != OP_CONVERT && instruction->op != OP_JUMP;
  return size;
}

Block *block_new(Function *function) {
  Block *block = NEW(function->arena, Block);
  block->function = function;
  block->index = function->blocks.count;
  LIST_PUSH(function->arena, function->blocks, block);
  return block;
}

void block_add_edge(Block *from, Block *to) {
  LIST_PUSH(from->function->arena, from->successors, to);
  LIST_PUSH(from->function->arena, to->predecessors, from);
}

int block_predecessor_index(const Block *block, const Block *predecessor) {
  FOR_EACH (candidate, block->predecessors)
    if (candidate == predecessor) return candidate_index;
  return -1;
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
  Arena *arena = from->function->arena;
  for (Instruction *phi = target->first; phi->op == OP_PHI; phi = phi->next)
    LIST_PUSH(arena, phi->operands, OPERAND(phi, block_predecessor_index(target, model)));
  LIST_PUSH(arena, target->predecessors, from);
  FOR_EACH (successor, from->successors)
    if (successor == old) SUCCESSOR(from, successor_index) = target;
  block_remove_predecessor(old, from);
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
  FOR_EACH (successor, to->successors) successor->predecessors.items[block_predecessor_index(successor, from)] = to;
}

Block *block_split_edge(Block *from, Block *to) {
  Block *middle = block_new(from->function);
  FOR_EACH (successor, from->successors)
    if (successor == to) SUCCESSOR(from, successor_index) = middle;
  to->predecessors.items[block_predecessor_index(to, from)] = middle;
  LIST_PUSH(from->function->arena, middle->predecessors, from);
  return middle;
}
