/* strides.c: indices and addresses that go up by a constant from lane to lane. They cost one scalar operation instead
 * of a vector, and tell a contiguous access from a gather. */
#include "vectorise/vectoriser.h"

#include "types/layout.h"
#include "types/types.h"

/* A larger one could take an index from valid to valid by wrapping. */
enum { STRIDE_UNKNOWN = INT_MAX, MOST_STRIDE = 1 << 16 };

int strides_of_operand(const Uniformity *uniformity, const int *strides, const Instruction *user, int index) {
  const Instruction *value = OPERAND(user, index);
  const Block *use = user->op == OP_PHI ? user->block->predecessors.items[index] : user->block;
  return uniformity_outlives_loop(uniformity, value, use) ? STRIDE_VARIES : strides[value->id];
}

/* `offsets` has the bits of every step from the start of the local to the address. */
static bool has_known_accesses(const Uniformity *uniformity, const Instruction *address, int offsets) {
  FOR_EACH (user, address->users) {
    Opcode op = user->op;
    if (op == OP_LENGTH || op == OP_DIMENSION || op == OP_CHECK_INDEX || op == OP_CHECK_NULL) continue;
    if (op == OP_FIELD || op == OP_ELEMENT || op == OP_ADVANCE || (op == OP_CONVERT && type_is_address(user->type))) {
      int step = op == OP_CONVERT ? 0 : op == OP_FIELD ? user->field->offset : type_layout(user->type->element)->size;
      if (!has_known_accesses(uniformity, user, offsets | step)) return false;
    } else if ((op != OP_LOAD && (op != OP_STORE || OPERAND(user, 1) == address)) || user->flags & FLAG_VOLATILE ||
               offsets % type_layout(address->type->element)->access_alignment ||
               uniformity_must_fault(uniformity, user->block)) {
      return false;
    }
  }
  return true;
}

bool strides_is_interleaved(const Uniformity *uniformity, const Instruction *root) {
  bool is_local = root->op == OP_SLOT || (root->flags & FLAG_ON_STACK && root->op != OP_NEW_OBJECT);
  return is_local && uniformity->varies[root->id] && has_known_accesses(uniformity, root, 0);
}

const Instruction *strides_narrow_count(const Uniformity *uniformity, const Instruction *advance) {
  const Instruction *count = OPERAND(advance, 1);
  while (count->op == OP_CONVERT && type_is_integer(count->type) && type_scalar_size(count->type) == 8)
    count = OPERAND(count, 0);
  /* A pointer may lead to more memory than an array can, so there an unsigned index may really wrap. */
  bool fits =
      count->type->kind == TYPE_INT32 || (count->type->kind == TYPE_UINT32 && advance->type->kind == TYPE_REFERENCE);
  return fits && !uniformity_outlives_loop(uniformity, count, advance->block) ? count : NULL;
}

static int bounded(int64_t stride) {
  return stride >= -MOST_STRIDE && stride <= MOST_STRIDE ? (int)stride : STRIDE_VARIES;
}

static bool is_index(const Type *type) {
  return type_is_integer(type) && type_scalar_size(type) >= 4;
}

static int stride_of_product(int stride, const Instruction *factor) {
  bool is_small = factor->op == OP_CONSTANT && bounded(factor->integer) != STRIDE_VARIES;
  return is_small ? bounded(stride * factor->integer) : STRIDE_VARIES;
}

static int stride_of_integer(const Instruction *instruction, int first, int second) {
  const Instruction *left = OPERAND(instruction, 0), *right = LIST_LAST(instruction->operands);
  switch (instruction->op) {
  case OP_ADD: return bounded((int64_t)first + second);
  case OP_SUBTRACT: return bounded((int64_t)first - second);
  case OP_NEGATE: return -first;
  case OP_MULTIPLY: return second ? stride_of_product(second, left) : stride_of_product(first, right);
  case OP_SHIFT_LEFT:
    return right->op == OP_CONSTANT && (uint64_t)right->integer < 16 ? bounded(first * ((int64_t)1 << right->integer))
                                                                     : STRIDE_VARIES;
  case OP_CONVERT:
    return is_index(left->type) && type_scalar_size(left->type) >= type_scalar_size(instruction->type) ? first
                                                                                                       : STRIDE_VARIES;
  default: return STRIDE_VARIES;
  }
}

static int stride_of_address(const Instruction *address, int base, int count) {
  if (address->op == OP_FIELD) return base;
  if (address->op == OP_CONVERT) return type_is_address(OPERAND(address, 0)->type) ? base : STRIDE_VARIES;
  if (address->op != OP_ELEMENT && address->op != OP_ADVANCE) return STRIDE_VARIES;
  return bounded(base + (int64_t)count * type_layout(address->type->element)->size);
}

static int stride_of_phi(const Uniformity *uniformity, const int *strides, const Instruction *phi) {
  const Stop *latch = uniformity->schedule.latch_of_block[phi->block->index];
  if (uniformity->schedule.of_block[phi->block->index]->is_join || (latch && latch->is_join)) return STRIDE_VARIES;
  int common = STRIDE_UNKNOWN;
  for (int i = 0; i < phi->operands.count; i++) {
    int stride = strides_of_operand(uniformity, strides, phi, i);
    if (stride != STRIDE_UNKNOWN) common = common == STRIDE_UNKNOWN || common == stride ? stride : STRIDE_VARIES;
  }
  return common;
}

static int stride_of(const Uniformity *uniformity, const int *strides, const Instruction *instruction) {
  Opcode op = instruction->op;
  if (!uniformity->varies[instruction->id] || uniformity_must_fault(uniformity, instruction->block)) return 0;
  if (op == OP_PHI) return stride_of_phi(uniformity, strides, instruction);
  if (op == OP_THREAD_VALUE) return 1;
  if (instruction->flags & FLAG_ON_STACK) return strides_is_interleaved(uniformity, instruction) ? 0 : STRIDE_VARIES;
  if (op == OP_CALL || obstacles_is_seed(instruction)) return STRIDE_VARIES;
  if (op == OP_LOAD && strides_is_interleaved(uniformity, instruction_address_root(OPERAND(instruction, 0))))
    return STRIDE_VARIES;
  int operands[2] = {0, 0};
  bool are_zero = true;
  for (int i = 0; i < instruction->operands.count; i++) {
    int stride = strides_of_operand(uniformity, strides, instruction, i);
    const Instruction *narrow = op == OP_ADVANCE && i == 1 ? strides_narrow_count(uniformity, instruction) : NULL;
    if (narrow && stride) stride = strides[narrow->id] > 0 ? strides[narrow->id] : STRIDE_VARIES;
    if (stride == STRIDE_VARIES) return stride;
    if (i < 2) operands[i] = stride;
    are_zero &= stride == 0;
  }
  if (are_zero) return 0;
  if (type_is_address(instruction->type)) return stride_of_address(instruction, operands[0], operands[1]);
  return is_index(instruction->type) ? stride_of_integer(instruction, operands[0], operands[1]) : STRIDE_VARIES;
}

int *strides_find(const Uniformity *uniformity, const int *parameters) {
  const Function *function = uniformity->function;
  int *strides = NEW_ARRAY(function->arena, int, function->id_limit);
  FOR_EACH (parameter, function->parameters) strides[parameter->id] = parameters[parameter_index];
  FOR_EACH_IN_FUNCTION (instruction, function) {
    strides[instruction->id] = STRIDE_UNKNOWN;
    FOR_EACH (slot, instruction->operands)
      if (slot->op == OP_SLOT && uniformity->varies[slot->id] && !strides_is_interleaved(uniformity, slot))
        strides[slot->id] = STRIDE_VARIES;
  }
  /* Only a phi can meet an operand that has not been visited. It hopes for the best, and is set right later. */
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH_IN_FUNCTION (instruction, function) {
      int *known = &strides[instruction->id], stride = stride_of(uniformity, strides, instruction);
      if (*known == stride || *known == STRIDE_VARIES) continue;
      *known = *known == STRIDE_UNKNOWN ? stride : STRIDE_VARIES;
      changed = true;
    }
  }
  return strides;
}
