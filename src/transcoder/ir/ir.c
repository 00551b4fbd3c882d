#include "ir/ir.h"

#include "ir/program.h"
#include "types/types.h"

#include <assert.h>

#define OPCODE(name, text, class, effects) {text, class, effects},
const OpcodeInfo opcodes[OPCODE_COUNT] = {
#include "ir/opcodes.def"
};
#undef OPCODE

const char *opcode_text(Opcode op) {
  return opcodes[op].text;
}

Opcode opcode_opposite(Opcode comparison) {
  static const Opcode opposites[OPCODE_COUNT] = {
      [OP_EQUAL] = OP_NOT_EQUAL,    [OP_NOT_EQUAL] = OP_EQUAL,    [OP_LESS] = OP_GREATER_EQUAL,
      [OP_LESS_EQUAL] = OP_GREATER, [OP_GREATER] = OP_LESS_EQUAL, [OP_GREATER_EQUAL] = OP_LESS};
  assert(opcode_is(comparison, CLASS_COMPARISON));
  return opposites[comparison];
}

Opcode opcode_mirrored(Opcode comparison) {
  switch (comparison) {
  case OP_LESS: return OP_GREATER;
  case OP_LESS_EQUAL: return OP_GREATER_EQUAL;
  case OP_GREATER: return OP_LESS;
  case OP_GREATER_EQUAL: return OP_LESS_EQUAL;
  default: return comparison;
  }
}

Opcode instruction_unchecked_opcode(const Instruction *instruction) {
  return instruction_has(instruction, PROPERTY_CHECKED) ? instruction->intrinsic->operation : instruction->op;
}

bool opcode_outlives_draft(Opcode op) {
  return op == OP_PARAMETER || op == OP_SLOT;
}

static int native_effects(const Instruction *native) {
  int effects = native->intrinsic->effects;
  if (!instruction_has(native, PROPERTY_RUNS_SCALAR))
    return native->callee ? effects | native->callee->effects : effects;
  effects |= instruction_effects(native->scalar);
  return effects & (EFFECT_FAULTS | EFFECT_OUTPUT) ? effects | EFFECT_THREAD : effects;
}

int instruction_effects(const Instruction *instruction) {
  int effects = opcodes[instruction->op].effects;
  if (instruction->op == OP_NATIVE) effects = native_effects(instruction);
  if (instruction_is_call(instruction) && instruction->op != OP_CLOSURE) effects |= instruction->callee->effects;
  if (effects & EFFECT_BARRIER) effects |= EFFECT_THREAD | EFFECT_ORDERED;
  if (instruction->flags & FLAG_VOLATILE) effects |= EFFECT_ORDERED;
  /* Declaring the storage is tied to its place, since each execution clears it. */
  return instruction->flags & FLAG_ON_STACK ? EFFECT_ORDERED : effects;
}

bool instruction_is_floating(const Instruction *instruction) {
  return opcode_is(instruction->op, CLASS_FLOATING);
}

bool instruction_is_terminator(const Instruction *instruction) {
  return opcode_is(instruction->op, CLASS_TERMINATOR);
}

bool instruction_is_allocation(const Instruction *instruction) {
  return opcode_is(instruction->op, CLASS_ALLOCATION);
}

bool instruction_is_arithmetic(const Instruction *instruction) {
  return opcode_is(instruction->op, CLASS_ARITHMETIC);
}

bool instruction_is_ordering(const Instruction *instruction) {
  return opcode_is(instruction->op, CLASS_ORDERING);
}

bool instruction_is_comparison(const Instruction *instruction) {
  return opcode_is(instruction->op, CLASS_COMPARISON);
}

bool instruction_is_call(const Instruction *instruction) {
  return instruction->op == OP_CALL || instruction->op == OP_PARALLEL_FOR || instruction->op == OP_CLOSURE;
}

bool instruction_is_zero(const Instruction *instruction) {
  return instruction->op == OP_CONSTANT && instruction->integer == 0;
}

bool instruction_is_intrinsic(const Instruction *instruction, IntrinsicId id) {
  return instruction->intrinsic == &intrinsics[id];
}

bool instruction_has(const Instruction *instruction, int properties) {
  return instruction->intrinsic && instruction->intrinsic->properties & properties;
}

bool instruction_is_foreign(const Instruction *instruction) {
  return instruction_has(instruction, PROPERTY_FOREIGN);
}

bool instruction_is_interlocked(const Instruction *instruction) {
  return instruction_has(instruction, PROPERTY_INTERLOCKED);
}

AtomicOperator instruction_atomic_operator(const Instruction *instruction) {
  return instruction->intrinsic ? instruction->intrinsic->atomic : ATOMIC_NONE;
}

bool instruction_is_exchange(const Instruction *instruction) {
  AtomicOperator atomic = instruction_atomic_operator(instruction);
  return atomic == ATOMIC_EXCHANGE || atomic == ATOMIC_COMPARE_EXCHANGE;
}

bool instruction_takes_gang_spelling(const Instruction *instruction) {
  return instruction->intrinsic && instruction->intrinsic->gang_spelling && instruction->type->kind == TYPE_VARYING;
}

void instruction_set_thread_value(Instruction *instruction, ThreadValue value, int axis) {
  instruction->integer = AXIS_COUNT * (int)value + axis;
}

ThreadValue instruction_thread_value(const Instruction *instruction) {
  assert(instruction->op == OP_THREAD_VALUE);
  return (ThreadValue)(instruction->integer / AXIS_COUNT);
}

int instruction_thread_axis(const Instruction *instruction) {
  assert(instruction->op == OP_THREAD_VALUE);
  return (int)(instruction->integer % AXIS_COUNT);
}

bool instruction_observes_memory(const Instruction *instruction) {
  bool is_blind = instruction->op == OP_NATIVE && instruction->type->kind != TYPE_VOID && !instruction->users.count;
  return instruction_effects(instruction) & EFFECT_READS && !is_blind;
}

bool instructions_are_same(const Instruction *first, const Instruction *second) {
  return first == second ||
         (first->op == OP_CONSTANT && second->op == OP_CONSTANT && first->integer == second->integer);
}

int instruction_first_argument(const Instruction *instruction) {
  return instruction->op == OP_PARALLEL_FOR ? 2 * (int)instruction->integer : 0;
}

static Instruction *allocate_instruction(const Function *function, Opcode op) {
  return NEW(opcode_outlives_draft(op) ? function->arena : function->body_arena, Instruction);
}

Instruction *instruction_new(Function *function, Opcode op, Type *type) {
  Instruction *instruction = allocate_instruction(function, op);
  instruction->op = op;
  instruction->type = type;
  instruction->id = function->id_limit++;
  return instruction;
}

Instruction *instruction_copy(Function *function, const Instruction *original) {
  Instruction *copy = allocate_instruction(function, original->op);
  *copy = *original;
  copy->id = function->id_limit++;
  copy->operands = copy->users = (InstructionList){0};
  copy->block = NULL;
  copy->previous = copy->next = NULL;
  FOR_EACH (operand, original->operands) LIST_PUSH(function->body_arena, copy->operands, operand);
  return copy;
}

void instruction_make_intrinsic(Instruction *instruction, IntrinsicId id) {
  instruction->op = OP_NATIVE;
  instruction->intrinsic = &intrinsics[id];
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
  FOR_EACH (operand, instruction->operands)
    if (operand->replacement) OPERAND(instruction, operand_index) = instruction_resolve(operand);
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
  while (opcode_is(address->op, CLASS_ADDRESS)) address = instruction_strip_casts(OPERAND(address, 0));
  return address;
}

Instruction *function_add_parameter(Function *function, Type *type, const char *name) {
  Instruction *parameter = instruction_new(function, OP_PARAMETER, type);
  parameter->text = name;
  parameter->integer = function->parameters.count;
  LIST_PUSH(function->arena, function->parameters, parameter);
  return parameter;
}

static void forget_old_users(Instruction *value, int round) {
  if (value->users_round != round) value->users.count = 0;
  value->users_round = round;
}

void function_find_users(Function *function) {
  int round = ++function->program->users_round;
  FOR_EACH (parameter, function->parameters) forget_old_users(parameter, round);
  FOR_EACH_IN_FUNCTION (instruction, function) {
    instruction_resolve_operands(instruction);
    forget_old_users(instruction, round);
    FOR_EACH (operand, instruction->operands) {
      forget_old_users(operand, round);
      LIST_PUSH(function->body_arena, operand->users, instruction);
    }
  }
}

bool function_is_type_query(const Function *function) {
  switch (function->kind) {
  case FUNCTION_TYPE_TEST:
  case FUNCTION_IS_UNUSUAL:
  case FUNCTION_TYPE_OF:
  case FUNCTION_METHOD_OF:
  case FUNCTION_COMPARER_ID:
  case FUNCTION_CAN_HOLD:
  case FUNCTION_CAN_COPY: return true;
  default: return false;
  }
}

bool function_has(const Function *function, Opcode op) {
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction->op == op) return true;
  return false;
}

int function_size(const Function *function) {
  int size = 0;
  FOR_EACH_IN_FUNCTION (instruction, function)
    size += instruction->op != OP_FIELD && instruction->op != OP_CONVERT && instruction->op != OP_JUMP;
  return size;
}
