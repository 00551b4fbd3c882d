#include "analysis/size_program.h"

#include "ir/residents.h"
#include "loops/affine.h"
#include "types/layout.h"
#include "types/types.h"

/* The three bounds of a loop in two dimensions wait on the stack while the fourth is evaluated. */
enum { MOST_STEPS = 1024, MOST_DEPTH = HYB_SIZE_STACK_DEPTH - 3 };

enum { INT32_BITS = 32 };

bool size_program_add_step(SizeProgram *program, HybSizeOperation operation, int64_t operand) {
  LIST_PUSH(program->arena, program->steps, ((SizeStep){.step = {operation, (int32_t)operand}}));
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

/* The lengths of the dimensions follow the HybArray. */
static bool add_length(SizeProgram *program, const CallChain *chain, const Instruction *length) {
  if (!add_argument(program, chain, OPERAND(length, 0), HYB_SIZE_ARGUMENT)) return false;
  bool is_whole = length->op == OP_LENGTH || OPERAND(length, 0)->type->rank == 1;
  LIST_LAST(program->steps).part_offset =
      (int)(is_whole ? offsetof(HybArray, length) : sizeof(HybArray) + (size_t)length->integer * sizeof(int32_t));
  return true;
}

static bool add_size_of_view(SizeProgram *program, const CallChain *chain, Instruction *size) {
  if (size->type->kind != TYPE_INT32 || !add_argument(program, chain, view_of(size), HYB_SIZE_ARGUMENT)) return false;
  type_layout(size->field->owner);
  LIST_LAST(program->steps).part_offset = size->field->offset;
  return true;
}

static bool add_value(SizeProgram *program, const CallChain *chain, Instruction *value, int depth);

static bool add_monomial(SizeProgram *program, const CallChain *chain, const Monomial *monomial, int depth) {
  bool has_coefficient = !monomial->degree || monomial->coefficient != 1;
  if (has_coefficient && !size_program_add_step(program, HYB_SIZE_CONSTANT, monomial->coefficient)) return false;
  for (int i = 0; i < monomial->degree; i++) {
    bool is_first = !i && !has_coefficient;
    if (!add_value(program, chain, monomial->factors[i], depth + !is_first) ||
        (!is_first && !size_program_add_step(program, HYB_SIZE_MULTIPLY, 0)))
      return false;
  }
  return true;
}

static bool add_form(SizeProgram *program, const CallChain *chain, const Affine *form, int depth) {
  FOR_EACH (monomial, *form)
    if (!add_monomial(program, chain, &monomial, depth) ||
        (monomial_index && !size_program_add_step(program, HYB_SIZE_ADD, 0)))
      return false;
  return form->count || size_program_add_step(program, HYB_SIZE_CONSTANT, 0);
}

static bool add_operation(SizeProgram *program, const CallChain *chain, Instruction *value, HybSizeOperation operation,
                          int depth) {
  return add_value(program, chain, OPERAND(value, 0), depth) && add_value(program, chain, OPERAND(value, 1), depth) &&
         size_program_add_step(program, operation, 0);
}

/* `depth` is no less than the number of values that wait on the runtime's stack. */
static bool add_value(SizeProgram *program, const CallChain *chain, Instruction *value, int depth) {
  value = origin_of(&chain, value);
  if (depth++ >= MOST_DEPTH || (value->type->kind != TYPE_INT32 && value->type->kind != TYPE_INT64)) return false;
  if (view_of(value)) return add_size_of_view(program, chain, value);
  Instruction *resident = resident_of(value, "count");
  if (resident) return add_argument(program, chain, resident, HYB_SIZE_COUNT);
  Affine form = affine_of_operation(value);
  if (affine_is_valid(&form)) return add_form(program, chain, &form, depth);
  switch (value->op) {
  case OP_CONSTANT: return size_program_add_step(program, HYB_SIZE_CONSTANT, value->integer);
  case OP_PARAMETER: return value->type->kind == TYPE_INT32 && add_argument(program, chain, value, HYB_SIZE_ARGUMENT);
  case OP_LENGTH:
  case OP_DIMENSION: return add_length(program, chain, value);
  case OP_CONVERT: return add_value(program, chain, OPERAND(value, 0), depth);
  case OP_THREAD_VALUE: {
    ThreadValue which = instruction_thread_value(value);
    return (which == BLOCK_SIZE || which == GRID_SIZE) &&
           size_program_add_step(program, which == BLOCK_SIZE ? HYB_SIZE_BLOCK : HYB_SIZE_GRID,
                                 instruction_thread_axis(value));
  }
  case OP_DIVIDE: return add_operation(program, chain, value, HYB_SIZE_DIVIDE, depth);
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT: {
    const Instruction *count = OPERAND(value, 1);
    bool is_masked = count->op == OP_CONSTANT && (uint64_t)count->integer < INT32_BITS;
    return (is_masked || !program->is_exact) &&
           add_operation(program, chain, value, value->op == OP_SHIFT_LEFT ? HYB_SIZE_SHIFT_LEFT : HYB_SIZE_SHIFT_RIGHT,
                         depth);
  }
  default: return false;
  }
}

bool size_program_add_value(SizeProgram *program, const CallChain *chain, Instruction *value) {
  return add_value(program, chain, value, 0);
}
