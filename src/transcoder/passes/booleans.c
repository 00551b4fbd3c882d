#include "passes/booleans.h"

#include "ir/builder.h"
#include "types/types.h"

/* A value or a function has a `scratch` once it, or its result, is known to be wide: possibly other than 0 or 1. */
static bool is_wide(const Instruction *value) {
  if (value->type->kind == TYPE_BOOL) return false;
  if (value->op == OP_CONSTANT) return !type_is_integer(value->type) || (uint64_t)value->integer > 1;
  if (instruction_is_floating(value) && (value->op != OP_PARAMETER || !type_is_bool_byte(value->type))) return true;
  return value->scratch != NULL;
}

static bool gives_wide(const Instruction *value) {
  Opcode op = value->op;
  if (op == OP_CALL) return !type_is_bool_byte(value->type) || value->callee->scratch;
  bool keeps_narrow = op == OP_PHI || opcode_is(op, CLASS_SELECTION | CLASS_CONVERSION | CLASS_BITWISE);
  if (!keeps_narrow || !type_is_integer(value->type)) return true;
  FOR_EACH (operand, value->operands)
    if (is_wide(operand)) return true;
  return false;
}

static bool mark_if(bool condition, void **scratch) {
  if (!condition || *scratch) return false;
  *scratch = scratch;
  return true;
}

static bool spread_wide(Function *function) {
  bool changed = false;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    changed |= mark_if(gives_wide(instruction), &instruction->scratch);
    if (instruction->op == OP_RETURN && instruction->operands.count)
      changed |= mark_if(is_wide(OPERAND(instruction, 0)), &function->scratch);
    if (!instruction_is_call(instruction)) continue;
    for (int first = instruction_first_argument(instruction), i = first; i < instruction->operands.count; i++) {
      Instruction *parameter = instruction->callee->parameters.items[i - first];
      changed |= mark_if(type_is_bool_byte(parameter->type) && is_wide(OPERAND(instruction, i)), &parameter->scratch);
    }
  }
  return changed;
}

/* Returns whether the function has any bool. One that no kernel reaches yet may get more callers, so it stays as it is.
 */
static bool start(Function *function) {
  function->scratch = function->is_reached ? NULL : function;
  bool has_bools = type_is_bool_byte(function->result);
  FOR_EACH (parameter, function->parameters) {
    parameter->scratch = function->scratch;
    has_bools |= type_is_bool_byte(parameter->type);
  }
  FOR_EACH_IN_FUNCTION (instruction, function) {
    instruction_resolve_operands(instruction);
    instruction->scratch = NULL;
    has_bools |= type_is_bool_byte(instruction->type);
    FOR_EACH (operand, instruction->operands) has_bools |= type_is_bool_byte(operand->type);
  }
  return has_bools;
}

static bool is_narrowed(const Instruction *value) {
  bool is_variable = value->op == OP_PHI || value->op == OP_SELECT || value->op == OP_PARAMETER || value->op == OP_CALL;
  return is_variable && type_is_bool_byte(value->type) && !value->scratch;
}

static bool takes_truth(const Instruction *user, int index) {
  if (user->op == OP_RETURN) return !user->block->function->scratch;
  if (!instruction_is_call(user)) return is_narrowed(user);
  int first = instruction_first_argument(user);
  return index >= first && is_narrowed(user->callee->parameters.items[index - first]);
}

/* The folder would drop these conversions, since no type has changed yet. */
static void convert_operands(Instruction *user) {
  FOR_EACH (operand, user->operands) {
    if (!type_is_bool_byte(operand->type) || takes_truth(user, operand_index) == is_narrowed(operand)) continue;
    Builder builder = builder_before(user->op == OP_PHI ? user->block->predecessors.items[operand_index]->last : user);
    Type *type = is_narrowed(operand) ? operand->type : builder.universe->boolean;
    Instruction *conversion = build_draft(&builder, OP_CONVERT, type, operand, NULL);
    instruction_insert(conversion, builder.block, builder.before);
    conversion->scratch = conversion; /* its own operand is settled */
    OPERAND(user, operand_index) = conversion;
  }
}

static void change_types(Function *function) {
  Type *truth = function->program->universe->boolean;
  if (type_is_bool_byte(function->result) && !function->scratch) function->result = truth;
  FOR_EACH (parameter, function->parameters)
    if (is_narrowed(parameter)) parameter->type = truth;
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (is_narrowed(instruction)) instruction->type = truth;
  function_find_users(function);
}

void booleans_narrow(Program *program) {
  FunctionList functions = {0};
  FOR_EACH (function, program->all_functions)
    if (start(function)) LIST_PUSH(program->arena, functions, function);
  FOR_EACH (entry, program->entry_points) {
    FOR_EACH (parameter, entry->function->parameters) parameter->scratch = parameter;
  }
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (function, functions) changed |= spread_wide(function);
  }
  FOR_EACH (function, functions) {
    FOR_EACH_IN_FUNCTION (instruction, function)
      if (instruction->scratch != instruction) convert_operands(instruction);
  }
  FOR_EACH (function, functions) change_types(function);
  FOR_EACH (function, program->all_functions) function->scratch = NULL;
}
