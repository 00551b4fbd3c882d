#include "ir/verify.h"

#include "ir/dump.h"
#include "ir/graph.h"
#include "ir/program.h"
#include "types/types.h"

static bool all_are(const Instruction *instruction, int first, const Type *type) {
  for (int i = first; i < instruction->operands.count; i++)
    if (!type_same_storage(OPERAND(instruction, i)->type, type)) return false;
  return true;
}

static bool arguments_agree(const Instruction *call) {
  int first = instruction_first_argument(call);
  InstructionList parameters = call->callee->parameters;
  int indices = first / 2; /* a loop has two bounds for each */
  bool takes_mask = call->flags & FLAG_VECTORISED && !(call->flags & FLAG_NARROW_BODY);
  int missing = parameters.count - (call->operands.count - first + indices + takes_mask);
  if (call->op == OP_CLOSURE ? missing < 0 : missing != 0) return false;
  for (int i = first; i < call->operands.count; i++)
    if (!type_same_storage(OPERAND(call, i)->type, parameters.items[i - first]->type)) return false;
  return true;
}

static bool types_agree(const Instruction *instruction) {
  Opcode op = instruction->op;
  Type *type = instruction->type, *first = instruction->operands.count ? OPERAND(instruction, 0)->type : type;
  if (opcode_is(op, CLASS_SHIFT)) return type_is_integer(type) && type_same_storage(first, type);
  if (opcode_is(op, CLASS_ARITHMETIC)) return type_is_scalar(type) && all_are(instruction, 0, type);
  if (instruction_is_comparison(instruction)) return first->kind != TYPE_STRUCT && all_are(instruction, 1, first);
  switch (op) {
  case OP_PHI: return all_are(instruction, 0, type);
  case OP_SELECT: return first->kind == TYPE_BOOL && all_are(instruction, 1, type);
  case OP_CONVERT: return first->kind != TYPE_STRUCT && (first->kind == TYPE_ARRAY) == (type->kind == TYPE_ARRAY);
  case OP_LOAD: return type_is_address(first) && type_same_storage(first->element, type);
  case OP_STORE: return type_is_address(first) && all_are(instruction, 1, first->element);
  case OP_ADVANCE: return type_is_address(first) && type_same_storage(first, type);
  case OP_EXTRACT: return first == instruction->field->owner;
  case OP_ELEMENT:
  case OP_LENGTH:
  case OP_DIMENSION:
  case OP_CHECK_INDEX: return first->kind == TYPE_ARRAY;
  case OP_BRANCH:
  case OP_CHECK: return first->kind == TYPE_BOOL;
  case OP_CALL:
  case OP_CLOSURE:
  case OP_PARALLEL_FOR: return arguments_agree(instruction);
  case OP_NATIVE: return intrinsic_types_agree(instruction);
  case OP_RETURN: return type_same_storage(first, instruction->block->function->result);
  default: return true;
  }
}

static bool edges_agree(const Instruction *terminator) {
  const Block *block = terminator->block;
  FOR_EACH (successor, block->successors)
    if (block_predecessor_index(successor, block) < 0) return false;
  /* One that is listed twice has only one index. */
  FOR_EACH (predecessor, block->predecessors)
    if (block_predecessor_index(block, predecessor) != predecessor_index) return false;
  int wanted = terminator->op == OP_JUMP ? 1 : terminator->op == OP_BRANCH ? 2 : 0;
  return terminator->op == OP_SWITCH || block->successors.count == wanted;
}

/* `is_passed` marks, by id, the instructions that the walk has passed. */
static bool operands_are_defined(const Instruction *instruction, const bool *is_passed) {
  FOR_EACH (operand, instruction->operands) {
    if (instruction_is_floating(operand)) continue;
    bool is_phi = instruction->op == OP_PHI;
    const Block *use = is_phi ? instruction->block->predecessors.items[operand_index] : instruction->block;
    if (!operand->block || operand->block->function != use->function || !block_dominates(operand->block, use))
      return false;
    if (!is_phi && !is_passed[operand->id]) return false;
  }
  return true;
}

static const char *find_fault(const Instruction *instruction, const bool *is_passed) {
  const Block *block = instruction->block;
  if (instruction->id >= block->function->id_limit || is_passed[instruction->id]) return "its id is not its own";
  if (instruction_is_terminator(instruction) != (instruction == block->last))
    return "a block does not end with its terminator";
  if (instruction == block->last && !edges_agree(instruction)) return "the edges do not match";
  if (instruction->op == OP_PHI && (instruction->operands.count != block->predecessors.count ||
                                    (instruction->previous && instruction->previous->op != OP_PHI)))
    return "a phi does not match its block";
  if ((instruction->op == OP_NATIVE) != (instruction->intrinsic != NULL))
    return "only an OP_NATIVE has an intrinsic, and each has one";
  if (!operands_are_defined(instruction, is_passed)) return "a value is used where it is not defined";
  return types_agree(instruction) ? NULL : "the types do not match";
}

void verify_function(Function *function, const char *after) {
  function_find_dominators(function);
  Arena *scratch = arena_open_scratch(function->arena);
  bool *is_passed = NEW_ARRAY(scratch, bool, function->id_limit);
  FOR_EACH_IN_FUNCTION (instruction, function) {
    instruction_resolve_operands(instruction);
    const char *fault = find_fault(instruction, is_passed);
    if (fault)
      diagnostics_fail(function->program->universe->diagnostics, DIAGNOSTIC_INTERNAL, NULL,
                       "in '%s', after '%s', %s: %s", function->name, after, fault,
                       dump_instruction(function->arena, instruction));
    is_passed[instruction->id] = true;
  }
  arena_close_scratch(scratch);
}
