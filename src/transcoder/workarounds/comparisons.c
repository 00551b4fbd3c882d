#include "workarounds/comparisons.h"

#include "ir/builder.h"
#include "types/types.h"
#include "workarounds/counters.h"

enum { MOST_DEPTH = 4 };

typedef struct {
  Instruction *instruction;
  IntrinsicId wrappers[2]; /* for its operands, or INTRINSIC_NONE */
  bool becomes_call;
} Hiding;

static bool has_constant(const Instruction *comparison) {
  return OPERAND(comparison, 0)->op == OP_CONSTANT || OPERAND(comparison, 1)->op == OP_CONSTANT;
}

static bool only_chooses_operand(const Instruction *comparison) {
  const Instruction *a = OPERAND(comparison, 0), *b = OPERAND(comparison, 1);
  FOR_EACH (user, comparison->users) {
    if (user->op != OP_SELECT) return false;
    const Instruction *first = OPERAND(user, 1), *second = OPERAND(user, 2);
    if (!(instructions_are_same(first, a) && instructions_are_same(second, b)) &&
        !(instructions_are_same(first, b) && instructions_are_same(second, a)))
      return false;
  }
  return type_is_integer(a->type);
}

/* ptxas counts rounds by the branch that ends them, which a fault never shares. */
static bool only_decides_fault(const Instruction *condition) {
  FOR_EACH (user, condition->users) {
    bool faults = user->op == OP_CHECK || (user->op == OP_NOT && only_decides_fault(user));
    FOR_EACH (arm, user->block->successors)
      faults |= user->op == OP_BRANCH && (arm->last->op == OP_THROW || arm->last->op == OP_UNREACHABLE);
    if (!faults) return false;
  }
  return true;
}

/* Any other sum or product may turn out to add 0 to one, or to multiply it by 1. */
static bool is_no_absolute_value(const Instruction *value, int depth) {
  if (value->op == OP_CONSTANT) return true;
  if (value->op == OP_MULTIPLY) return OPERAND(value, 0) == OPERAND(value, 1);
  return value->op == OP_ADD && depth && is_no_absolute_value(OPERAND(value, 0), depth - 1) &&
         is_no_absolute_value(OPERAND(value, 1), depth - 1);
}

static bool is_harmless(const Counters *counters, const Instruction *comparison) {
  const Instruction *a = OPERAND(comparison, 0), *b = OPERAND(comparison, 1);
  if (type_is_float(a->type)) return is_no_absolute_value(a, MOST_DEPTH) && is_no_absolute_value(b, MOST_DEPTH);
  /* The tests that tuning/ adds are signed, and end no loop against the direction of its counter. */
  if (comparison->flags & FLAG_NO_OVERFLOW || counters_is_loop_test(counters, comparison)) return true;
  bool may_recede =
      !has_constant(comparison) && repetition_includes(counters->repetition, counters->function, comparison);
  if (type_is_address(a->type) || only_chooses_operand(comparison)) return !may_recede;
  if (!type_is_integer(a->type) || a->type->kind == TYPE_BOOL) return true;
  return !may_recede && counters_is_non_negative(counters, a) && counters_is_non_negative(counters, b);
}

/* The cases that join to an unsigned comparison of the number itself are 0, 1 and so on, or -1, -2 and so on. */
static bool may_join_range(const Counters *counters, const Instruction *test) {
  if (test->op != OP_EQUAL && test->op != OP_NOT_EQUAL) return false;
  bool may_be_negative = false;
  FOR_EACH (operand, test->operands) {
    if (!type_is_integer(operand->type) || type_scalar_size(operand->type) < 4 || operand->op == OP_TYPE_ID ||
        operand->op == OP_TYPE_CONSTANT || operand->op == OP_METHOD_CONSTANT)
      return false;
    if (operand->op == OP_CONSTANT && (int32_t)operand->integer != 1 && (int32_t)operand->integer != -2) return false;
    may_be_negative |= operand->op != OP_CONSTANT && !counters_is_non_negative(counters, operand);
  }
  return may_be_negative && !counters_is_loop_test(counters, test);
}

static Hiding choose_hiding(const Counters *counters, Instruction *instruction) {
  Hiding hiding = {.instruction = instruction};
  if (instruction->op == OP_SWITCH && !counters_is_non_negative(counters, OPERAND(instruction, 0)))
    hiding.wrappers[0] = INTRINSIC_SELECTOR;
  bool is_hidden = instruction_is_ordering(instruction) && !is_harmless(counters, instruction);
  if (is_hidden && !only_chooses_operand(instruction)) {
    hiding.becomes_call = true;
    FOR_EACH (operand, instruction->operands)
      if (!only_decides_fault(instruction) && counters_may_wrap(counters, operand))
        hiding.wrappers[operand_index] = INTRINSIC_UNCOUNTED;
  } else if (is_hidden || may_join_range(counters, instruction)) {
    FOR_EACH (operand, instruction->operands)
      if (operand->op != OP_CONSTANT) hiding.wrappers[operand_index] = INTRINSIC_UNRELATED;
  }
  return hiding;
}

static void hide(const Hiding *hiding) {
  Instruction *instruction = hiding->instruction;
  Builder builder = builder_before(instruction);
  FOR_EACH (operand, instruction->operands) {
    IntrinsicId wrapper = hiding->wrappers[operand_index];
    if (wrapper)
      OPERAND(instruction, operand_index) = build_intrinsic(&builder, wrapper, operand->type, OPERANDS(operand));
  }
  if (!hiding->becomes_call) return;
  instruction_make_intrinsic(instruction, intrinsic_form_of(instruction->op, PROPERTY_OPAQUE));
}

/* All choices come first, since no proof sees through what is hidden. */
void comparisons_hide(const Repetition *repetition, Function *function) {
  Counters counters = counters_find(repetition, function);
  LIST(Hiding) hidings = {0};
  FOR_EACH_IN_FUNCTION (instruction, function) {
    Hiding hiding = choose_hiding(&counters, instruction);
    if (hiding.becomes_call || hiding.wrappers[0] || hiding.wrappers[1]) LIST_PUSH(function->arena, hidings, hiding);
  }
  FOR_EACH (hiding, hidings) hide(&hiding);
}
