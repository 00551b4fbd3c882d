/* narrow.c: a gang gives each byte a lane of 4, so a loop that only streams small integers would leave most of each
 * register empty. Such a loop is simple enough for the C++ compiler, which packs them. */
#include "vectorise/vectoriser.h"

#include "types/types.h"

static bool is_narrow_access(const Instruction *access, const int *strides) {
  const Instruction *address = OPERAND(access, 0);
  Type *element = address->type->element;
  /* With the only store last, no order of the accesses can matter to arrays that overlap. */
  return address->op == OP_ELEMENT && type_is_integer(element) && type_scalar_size(element) < 4 &&
         strides[address->id] == type_scalar_size(element) && !(access->flags & (FLAG_VOLATILE | FLAG_UNALIGNED)) &&
         (access->op == OP_LOAD || access->next == access->block->last);
}

static bool is_simple(const Instruction *instruction, const int *strides) {
  Opcode op = instruction->op;
  int stride = strides[instruction->id];
  if (op == OP_LOAD || op == OP_STORE) return is_narrow_access(instruction, strides);
  if (op == OP_ELEMENT || op == OP_RETURN) return true;
  if (!opcode_is(op, CLASS_COMPUTATION & ~CLASS_DIVISION)) return false;
  if (!type_is_integer(instruction->type) || type_scalar_size(instruction->type) > 4) return false;
  if (opcode_is(op, CLASS_SHIFT)) return OPERAND(instruction, 1)->op == OP_CONSTANT;
  /* The compiler cannot follow an index that may wrap. */
  return stride == 0 || stride == STRIDE_VARIES || instruction->flags & FLAG_NO_OVERFLOW;
}

bool narrow_is_stream(const Uniformity *uniformity, const int *parameter_strides) {
  const Function *body = uniformity->function;
  if (body->blocks.count > 1 || !(body->effects & EFFECT_WRITES)) return false;
  const int *strides = strides_find(uniformity, parameter_strides);
  FOR_EACH_IN_FUNCTION (instruction, body)
    if (!is_simple(instruction, strides)) return false;
  return true;
}
