/* usual_strides.c: indices that go up by one from lane to lane in all gangs but those at a border.
 *
 *   a[y * n + Math.Min(x + 1, n - 1)]      a[y * n + (x + 1) % n]      a[(i / n + 1) * n + i % n]
 *
 * It is a guess. The gang tests its addresses, and gathers or scatters only if it was wrong. */
#include "vectorise/vectoriser.h"

#include "types/types.h"

/* Of the values that are looked at for one access. */
enum { MOST_VISITS = 64 };
/* A remainder or a mask below this wraps in too many gangs. */
enum { LEAST_PERIOD = 63 };

typedef struct {
  const Uniformity *uniformity;
  const int *strides;
  int visits;
} Guess;

static int usual_stride(Guess *guess, const Instruction *user, int index);

/* Where some choices are uniform, those are the border. */
static int stride_of_choice(Guess *guess, const Instruction *choice) {
  if (choice->op == OP_PHI && choice->block->loop == choice->block) return STRIDE_VARIES;
  int most = 0;
  for (int i = choice->op == OP_SELECT; i < choice->operands.count; i++) {
    int stride = usual_stride(guess, choice, i);
    if (stride == STRIDE_VARIES) return stride;
    if (stride > most) most = stride;
  }
  return most;
}

static int stride_of_arithmetic(Guess *guess, const Instruction *value) {
  int first = usual_stride(guess, value, 0), second = usual_stride(guess, value, 1);
  if (first == STRIDE_VARIES || second == STRIDE_VARIES || first + second > 1) return STRIDE_VARIES;
  if (value->op == OP_ADD || first + second == 0) return first + second;
  const Instruction *period = OPERAND(value, 1);
  if (second || value->op == OP_SUBTRACT) return second ? STRIDE_VARIES : first;
  if (period->op == OP_CONSTANT && period->integer < LEAST_PERIOD) return STRIDE_VARIES;
  return value->op == OP_REMAINDER || value->op == OP_AND ? 1 : value->op == OP_DIVIDE ? 0 : STRIDE_VARIES;
}

/* 0, 1 or STRIDE_VARIES. */
static int usual_stride(Guess *guess, const Instruction *user, int index) {
  const Instruction *value = OPERAND(user, index);
  int stride = strides_of_operand(guess->uniformity, guess->strides, user, index);
  if (stride != STRIDE_VARIES) return stride == 0 || stride == 1 ? stride : STRIDE_VARIES;
  if (++guess->visits > MOST_VISITS) return STRIDE_VARIES;
  if (!type_is_integer(value->type) || type_scalar_size(value->type) < 4) return STRIDE_VARIES;
  if (value->op == OP_CONVERT)
    return type_is_integer(OPERAND(value, 0)->type) ? usual_stride(guess, value, 0) : STRIDE_VARIES;
  if (value->op == OP_SELECT || value->op == OP_PHI) return stride_of_choice(guess, value);
  return opcode_is(value->op, CLASS_BINARY) ? stride_of_arithmetic(guess, value) : STRIDE_VARIES;
}

bool usual_strides_are_consecutive(const Uniformity *uniformity, const int *strides, const Instruction *access) {
  const Instruction *address = OPERAND(access, 0);
  if (address->op != OP_ELEMENT || address->block != access->block || !type_is_scalar(address->type->element) ||
      OPERAND(address, 1)->type->kind != TYPE_INT32 || strides_of_operand(uniformity, strides, address, 0) ||
      strides_is_interleaved(uniformity, instruction_address_root(OPERAND(access, 0))))
    return false;
  return strides[address->id] == STRIDE_VARIES && usual_stride(&(Guess){uniformity, strides, 0}, address, 1) == 1;
}
