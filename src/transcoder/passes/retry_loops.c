#include "passes/retry_loops.h"

#include "ir/builder.h"
#include "ir/likeness.h"
#include "loops/accesses.h"
#include "types/layout.h"
#include "types/types.h"

typedef struct {
  Instruction *exchange;
  Block *entering, *latch, *exit;
  Instruction *seen; /* a phi, or the read itself */
  Instruction *read; /* of the place, ahead of the first try */
  Instruction *amount;
  bool subtracts;
} RetryLoop;

static bool keeps_bits(const Instruction *value) {
  if (value->op != OP_CONVERT) return instruction_is_intrinsic(value, INTRINSIC_BIT_CAST);
  Type *from = OPERAND(value, 0)->type;
  return type_is_integer(from) && type_is_integer(value->type) &&
         type_scalar_size(from) == type_scalar_size(value->type);
}

static Instruction *without_bit_casts(Instruction *value) {
  while (keeps_bits(value)) value = OPERAND(value, 0);
  return value;
}

static bool only_reads(const Instruction *instruction) {
  return instruction->op == OP_LOAD ||
         !(instruction_effects(instruction) & ~(EFFECT_READS | EFFECT_FAULTS | EFFECT_THREAD));
}

/* Nothing is written between it and the first try. */
static bool is_fresh(const RetryLoop *loop, const Instruction *load) {
  if (load->block != loop->entering) return load->block == loop->exchange->block;
  while (load && only_reads(load)) load = load->next;
  return !load;
}

static bool are_fresh(const void *loop, const Instruction *first, const Instruction *second) {
  return is_fresh(loop, first) && is_fresh(loop, second);
}

/* The block goes round again, perhaps by way of an empty one, unless the exchange has found what it expected. */
static bool find_blocks(RetryLoop *loop) {
  Block *block = loop->exchange->block;
  if (block->last->op != OP_BRANCH || block->predecessors.count != 2) return false;
  Instruction *test = OPERAND(block->last, 0);
  if (test->op != OP_EQUAL && test->op != OP_NOT_EQUAL) return false;
  int found = without_bit_casts(OPERAND(test, 1)) == loop->exchange;
  loop->seen = without_bit_casts(OPERAND(loop->exchange, 2));
  if (without_bit_casts(OPERAND(test, found)) != loop->exchange ||
      without_bit_casts(OPERAND(test, !found)) != loop->seen)
    return false;
  loop->exit = SUCCESSOR(block, test->op == OP_NOT_EQUAL);
  loop->latch = SUCCESSOR(block, test->op == OP_EQUAL);
  loop->entering = block->predecessors.items[block->predecessors.items[0] == loop->latch];
  return loop->latch == block || (loop->latch->first->op == OP_JUMP && SUCCESSOR(loop->latch, 0) == block &&
                                  loop->latch->predecessors.count == 1);
}

static bool reads_place(const RetryLoop *loop, const Instruction *load) {
  if (load->op != OP_LOAD || !is_fresh(loop, load)) return false;
  Instruction *address = instruction_strip_casts(OPERAND(load, 0));
  /* Volatile.Read takes the place for a struct with one field. */
  if (address->op == OP_FIELD && OPERAND(address, 0)->op == OP_CONVERT && address->field->owner->kind != TYPE_CLASS &&
      type_layout(address->field->owner)->size == type_layout(load->type)->size)
    address = OPERAND(address, 0);
  return instructions_are_alike(address, OPERAND(loop->exchange, 0), are_fresh, loop);
}

static bool find_read(RetryLoop *loop) {
  Block *block = loop->exchange->block;
  loop->read = loop->seen;
  if (loop->seen->block != block) return false;
  if (loop->seen->op == OP_PHI) {
    Instruction *next = without_bit_casts(OPERAND(loop->seen, block_predecessor_index(block, loop->latch)));
    if (next != loop->exchange && !reads_place(loop, next)) return false;
    loop->read = without_bit_casts(OPERAND(loop->seen, block_predecessor_index(block, loop->entering)));
  }
  return reads_place(loop, loop->read);
}

/* The sum may be all that a called function does, such as the lambda of AtomicExpr.apply. */
static bool find_amount(RetryLoop *loop) {
  const Instruction *value = without_bit_casts(OPERAND(loop->exchange, 1)), *sum = value;
  if (value->op == OP_CALL && value->callee->state == FUNCTION_READY && !value->callee->effects &&
      value->callee->blocks.count == 1 && value->callee->blocks.items[0]->last->op == OP_RETURN)
    sum = instruction_resolve(OPERAND(value->callee->blocks.items[0]->last, 0));
  if ((sum->op != OP_ADD && sum->op != OP_SUBTRACT) || !type_is_float(sum->type)) return false;
  Instruction *terms[2];
  for (int i = 0; i < COUNT_OF(terms); i++) {
    terms[i] = OPERAND(sum, i);
    if (sum != value && terms[i]->op != OP_PARAMETER) return false;
    if (sum != value) terms[i] = OPERAND(value, terms[i]->integer);
  }
  int side = sum->op == OP_ADD && without_bit_casts(terms[1]) == loop->seen;
  loop->amount = terms[!side];
  loop->subtracts = sum->op == OP_SUBTRACT;
  return without_bit_casts(terms[side]) == loop->seen;
}

/* Within one try. */
static bool follows_from_seen(const RetryLoop *loop, const Instruction *value) {
  return value->block == loop->seen->block && value_depends_on(value, loop->seen);
}

/* What is computed from the value that was seen has to move behind the addition. */
static bool has_simple_body(const RetryLoop *loop) {
  if (follows_from_seen(loop, loop->amount) || follows_from_seen(loop, OPERAND(loop->exchange, 0))) return false;
  FOR_EACH_INSTRUCTION (instruction, loop->exchange->block) {
    if (instruction == loop->exchange || instruction == loop->seen) continue;
    if (reads_place(loop, instruction) && value_depends_on(loop->amount, instruction)) return false;
    if (instruction->op == OP_PHI || !only_reads(instruction) ||
        (instruction_effects(instruction) && follows_from_seen(loop, instruction)))
      return false;
  }
  return true;
}

static Instruction *build_bits(Builder *builder, Instruction *value, Type *type) {
  return value->type == type ? value : build_intrinsic(builder, INTRINSIC_BIT_CAST, type, OPERANDS(value));
}

/* The first try now succeeds. */
static void replace(const RetryLoop *loop) {
  Instruction *exchange = loop->exchange, *amount = loop->amount;
  Block *block = exchange->block;
  InstructionList later = {0};
  for (Instruction *earlier = loop->seen->next; earlier != exchange; earlier = earlier->next)
    if (follows_from_seen(loop, earlier)) LIST_PUSH(block->function->arena, later, earlier);
  Builder builder = builder_before(exchange);
  if (loop->subtracts) amount = build(&builder, OP_NEGATE, amount->type, amount, NULL);
  Instruction *place = build_convert(&builder, OPERAND(exchange, 0), type_reference_to(amount->type));
  Instruction *old =
      build_intrinsic(&builder, INTRINSIC_INTERLOCKED_ADD_FLOATING, amount->type, OPERANDS(place, amount));
  Instruction *seen = build_bits(&builder, old, loop->seen->type), *found = build_bits(&builder, old, exchange->type);
  FOR_EACH (instruction, later) {
    instruction_remove(instruction);
    instruction_insert(instruction, block, exchange);
  }
  block_jump_to(block, loop->exit);
  /* The addition is a fence, so a read that only fed it need not be one. */
  if (loop->read->users.count == 1) loop->read->flags &= ~FLAG_VOLATILE;
  instruction_replace(loop->seen, seen);
  instruction_replace(exchange, found);
}

bool replace_retry_loops(Function *function) {
  bool has_users = false;
  FOR_EACH_IN_FUNCTION (exchange, function) {
    if (!instruction_is_intrinsic(exchange, INTRINSIC_ATOMIC_COMPARE_EXCHANGE)) continue;
    if (!has_users) function_find_users(function);
    has_users = true;
    RetryLoop loop = {.exchange = exchange};
    if (!find_blocks(&loop) || !find_read(&loop) || !find_amount(&loop) || !has_simple_body(&loop)) continue;
    replace(&loop);
    return true;
  }
  return false;
}
