#include "analysis/size_program.h"

#include "analysis/residents.h"
#include "types/types.h"

/* The three bounds of a loop in two dimensions wait on the stack while the fourth is evaluated. */
enum { MOST_STEPS = 1024, MOST_DEPTH = HYB_SIZE_STACK_DEPTH - 3 };

bool size_program_add_step(SizeProgram *program, HybSizeOperation operation, int64_t operand) {
  LIST_PUSH(program->arena, program->steps, ((HybSizeStep){operation, (int32_t)operand}));
  return program->steps.count < MOST_STEPS && operand == (int32_t)operand;
}

/* Follows a parameter to what the outermost caller passes. */
static Instruction *origin_of(const CallChain **chain, Instruction *value) {
  for (value = instruction_strip_casts(value); value->op == OP_PARAMETER && *chain; *chain = (*chain)->outer)
    value = instruction_strip_casts(OPERAND((*chain)->call, value->integer));
  return value;
}

static bool add_argument(SizeProgram *program, const CallChain *chain, Instruction *value, HybSizeOperation operation) {
  value = origin_of(&chain, value);
  return value->op == OP_PARAMETER && size_program_add_step(program, operation, value->integer);
}

static bool add_value(SizeProgram *program, const CallChain *chain, Instruction *value, int depth) {
  static const HybSizeOperation operations[OPCODE_COUNT] = {
      [OP_ADD] = HYB_SIZE_ADD,       [OP_SUBTRACT] = HYB_SIZE_SUBTRACT,     [OP_MULTIPLY] = HYB_SIZE_MULTIPLY,
      [OP_DIVIDE] = HYB_SIZE_DIVIDE, [OP_SHIFT_LEFT] = HYB_SIZE_SHIFT_LEFT, [OP_SHIFT_RIGHT] = HYB_SIZE_SHIFT_RIGHT};
  value = origin_of(&chain, value);
  if (depth == MOST_DEPTH || (value->type->kind != TYPE_INT32 && value->type->kind != TYPE_INT64)) return false;
  Instruction *resident = resident_of(value, "count");
  if (resident) return add_argument(program, chain, resident, HYB_SIZE_COUNT);
  switch (value->op) {
  case OP_CONSTANT: return size_program_add_step(program, HYB_SIZE_CONSTANT, value->integer);
  case OP_PARAMETER: return value->type->kind == TYPE_INT32 && add_argument(program, chain, value, HYB_SIZE_ARGUMENT);
  case OP_LENGTH: return add_argument(program, chain, OPERAND(value, 0), HYB_SIZE_ARGUMENT);
  case OP_CONVERT: return add_value(program, chain, OPERAND(value, 0), depth + 1);
  case OP_THREAD_VALUE:
    return value->integer / 3 >= BLOCK_SIZE &&
           size_program_add_step(program, value->integer / 3 == BLOCK_SIZE ? HYB_SIZE_BLOCK : HYB_SIZE_GRID,
                                 value->integer % 3);
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT: {
    const Instruction *count = OPERAND(value, 1);
    if (program->is_exact && (count->op != OP_CONSTANT || (uint64_t)count->integer >= 32)) return false;
    break;
  }
  default: break;
  }
  return operations[value->op] && add_value(program, chain, OPERAND(value, 0), depth + 1) &&
         add_value(program, chain, OPERAND(value, 1), depth + 1) &&
         size_program_add_step(program, operations[value->op], 0);
}

bool size_program_add_value(SizeProgram *program, const CallChain *chain, Instruction *value) {
  return add_value(program, chain, value, 0);
}
