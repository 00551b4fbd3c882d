/* strides.c: indices and addresses that go up by a constant from lane to lane. They cost one scalar operation instead
 * of a vector, and tell a contiguous access from a gather. */
#include "vectorise/vectoriser.h"

#include "loops/strides.h"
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

/* The strides of an instruction's operands. */
typedef struct {
  const Instruction *user;
  int strides[2];
} OperandStrides;

static Stride stride_of_factor(void *context, Instruction *factor) {
  const OperandStrides *operands = context;
  return (Stride){STRIDE_CONSTANT, operands->strides[factor != OPERAND(operands->user, 0)]};
}

static int stride_of_operation(OperandStrides operands) {
  const Instruction *operation = operands.user;
  const Type *from = OPERAND(operation, 0)->type, *to = operation->type;
  if (!type_is_address(to) && !is_index(to)) return STRIDE_VARIES;
  if (operation->op == OP_FIELD) return operands.strides[0];
  if (operation->op == OP_CONVERT) {
    bool keeps_stride =
        type_is_address(to) ? type_is_address(from) : is_index(from) && type_scalar_size(from) >= type_scalar_size(to);
    return keeps_stride ? operands.strides[0] : STRIDE_VARIES;
  }
  Affine form = affine_of_operation(operation);
  Stride stride = stride_of_form(&form, (FactorStrides){stride_of_factor, &operands});
  return stride.kind == STRIDE_CONSTANT ? bounded(stride.step) : STRIDE_VARIES;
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
  OperandStrides operands = {.user = instruction};
  bool are_zero = true;
  for (int i = 0; i < instruction->operands.count; i++) {
    int stride = strides_of_operand(uniformity, strides, instruction, i);
    const Instruction *narrow = op == OP_ADVANCE && i == 1 ? strides_narrow_count(uniformity, instruction) : NULL;
    if (narrow && stride) stride = strides[narrow->id] > 0 ? strides[narrow->id] : STRIDE_VARIES;
    if (stride == STRIDE_VARIES) return stride;
    if (i < COUNT_OF(operands.strides)) operands.strides[i] = stride;
    are_zero &= stride == 0;
  }
  return are_zero ? 0 : stride_of_operation(operands);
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
