#include "workarounds/counters.h"

#include "ir/fold.h"
#include "loops/tree.h"
#include "types/types.h"

enum { MOST_DEPTH = 6 };

static bool is_proved(const Counters *counters, const Instruction *value) {
  return map_get_pair(&counters->proved, value, NULL);
}

/* No inlining can make a constant of it. */
static bool is_unknowable(const Instruction *value, int depth) {
  if (value->op == OP_THREAD_VALUE) return true;
  if (!instruction_is_arithmetic(value) && value->op != OP_CONVERT) return false;
  FOR_EACH (operand, value->operands)
    if (depth && is_unknowable(operand, depth - 1)) return true;
  return false;
}

/* Its increment is 0 if no inlining can make a constant of its step. */
static bool is_counter(const Recurrence *recurrence) {
  return recurrence->is_direct && recurrence_is_additive(recurrence) && !type_is_float(recurrence->phi->type) &&
         (recurrence->increment || is_unknowable(recurrence->step, MOST_DEPTH));
}

static bool find_counter(const Instruction *phi, Recurrence *counter) {
  return recurrence_of(phi, counter) && is_counter(counter);
}

static bool constant_has_room(const Instruction *constant, const Type *type, int64_t distance) {
  int64_t sum = 0;
  if (!constant || constant->op != OP_CONSTANT || __builtin_add_overflow(constant->integer, distance, &sum))
    return false;
  return fold_truncate(type, (uint64_t)sum) == sum && (!type_is_unsigned(type) || (sum >= 0 && constant->integer >= 0));
}

static bool never_wraps(const Recurrence *counter) {
  return counter->next->flags & FLAG_NO_OVERFLOW || counter->next->op == OP_ADVANCE;
}

static const Instruction *without_widening(const Instruction *value) {
  bool widens =
      value->op == OP_CONVERT && value->type->kind == TYPE_INT64 && OPERAND(value, 0)->type->kind == TYPE_INT32;
  return widens ? OPERAND(value, 0) : value;
}

/* The loop goes on only where `tested op limit`. */
static bool bounds_counter(const Recurrence *counter, const Instruction *tested, Opcode op, bool is_first,
                           const Instruction *limit) {
  const Instruction *value = without_widening(tested);
  if (value != counter->phi && value != counter->next) return false;
  if (!counter->increment) return true;
  if (((op == OP_LESS || op == OP_LESS_EQUAL) == is_first) != (counter->increment > 0)) return false;
  if (never_wraps(counter)) return true;
  if (value != tested ||
      (value == counter->next && !constant_has_room(counter->start, value->type, counter->increment)))
    return false;
  int64_t overshoot = counter->increment;
  if (op == OP_LESS || op == OP_GREATER) overshoot -= counter->increment > 0 ? 1 : -1;
  return !overshoot || constant_has_room(limit, value->type, overshoot);
}

/* The loop goes on only where the condition comes out as `holds`. */
static void prove_tests(Counters *counters, const Recurrence *counter, const Instruction *condition, bool holds,
                        int depth) {
  if (depth && (condition->op == OP_NOT || condition->op == (holds ? OP_AND : OP_OR))) {
    FOR_EACH (part, condition->operands)
      prove_tests(counters, counter, part, holds != (condition->op == OP_NOT), depth - 1);
    return;
  }
  if (condition->op == (holds ? OP_NOT_EQUAL : OP_EQUAL) && OPERAND(condition, 0) == counter->phi)
    map_add_pair(counters->function->arena, &counters->proved, condition, NULL);
  if (!instruction_is_ordering(condition)) return;
  Opcode op = holds ? condition->op : opcode_opposite(condition->op);
  FOR_EACH (tested, condition->operands) {
    if (!bounds_counter(counter, tested, op, tested_index == 0, OPERAND(condition, !tested_index))) continue;
    map_add_pair(counters->function->arena, &counters->proved, condition, NULL);
    if (!counter->increment) continue;
    map_add_pair(counters->function->arena, &counters->proved, counter->phi, NULL);
    map_add_pair(counters->function->arena, &counters->proved, counter->next, NULL);
  }
}

static void prove_counter(Counters *counters, const Loop *loop, const Recurrence *counter) {
  if (counter->increment && never_wraps(counter))
    map_add_pair(counters->function->arena, &counters->proved, counter->phi, NULL);
  FOR_EACH (test, loop->tests) prove_tests(counters, counter, test.condition, test.holds, MOST_DEPTH);
}

Counters counters_find(const Repetition *repetition, Function *function) {
  Counters counters = {.repetition = repetition, .function = function};
  LoopTree tree = loop_tree_of(function->arena, function, NULL);
  FOR_EACH (loop, tree.loops) {
    FOR_EACH (recurrence, loop->recurrences)
      if (is_counter(&recurrence)) prove_counter(&counters, loop, &recurrence);
  }
  return counters;
}

bool counters_is_loop_test(const Counters *counters, const Instruction *comparison) {
  return is_proved(counters, comparison);
}

typedef enum { MOTION_NO_STEPS, MOTION_BOUNDED, MOTION_MAY_WRAP } Motion;

/* A compiler can keep an element in a register, and so find a counter in it, only if each iteration has the same. */
static bool reads_fresh_data(const Instruction *load) {
  const Instruction *address = OPERAND(load, 0);
  if (load->flags & (FLAG_READ_ONLY | FLAG_VOLATILE)) return true;
  while (address->op == OP_FIELD) address = OPERAND(address, 0);
  if (address->op != OP_ELEMENT && address->op != OP_ADVANCE) return false;
  const Instruction *index = OPERAND(address, 1);
  while (index->op == OP_CONVERT || index->op == OP_ADD) index = OPERAND(index, 0);
  return index->op == OP_PHI && index->block == load->block->loop;
}

static Motion motion_of(const Counters *counters, const Instruction *value, int depth) {
  if (!type_is_integer(value->type) || !repetition_includes(counters->repetition, counters->function, value))
    return MOTION_NO_STEPS;
  if (is_proved(counters, value)) return MOTION_BOUNDED;
  Recurrence counter;
  switch (value->op) {
  case OP_THREAD_VALUE:
  case OP_LENGTH:
  case OP_DIMENSION: return MOTION_NO_STEPS;
  case OP_LOAD: return reads_fresh_data(value) ? MOTION_NO_STEPS : MOTION_MAY_WRAP;
  case OP_DIVIDE:
  case OP_REMAINDER:
  case OP_SHIFT_RIGHT:
    if (OPERAND(value, 1)->op == OP_CONSTANT) return MOTION_NO_STEPS;
    break;
  case OP_PHI:
    if (find_counter(value, &counter) && !counter.increment) return MOTION_NO_STEPS;
    break;
  case OP_SELECT:
  case OP_CONVERT: break;
  default:
    if (!instruction_is_arithmetic(value)) return MOTION_MAY_WRAP;
  }
  if (!depth) return MOTION_MAY_WRAP;
  bool is_exact = value->flags & FLAG_NO_OVERFLOW || without_widening(value) != value;
  Motion motion = MOTION_NO_STEPS;
  FOR_EACH (operand, value->operands) {
    Motion part = motion_of(counters, operand, depth - 1);
    if (part == MOTION_MAY_WRAP || (part == MOTION_BOUNDED && !is_exact)) return MOTION_MAY_WRAP;
    if (part == MOTION_BOUNDED) motion = part;
  }
  return motion;
}

bool counters_may_wrap(const Counters *counters, const Instruction *value) {
  return motion_of(counters, value, MOST_DEPTH) == MOTION_MAY_WRAP;
}

static bool is_non_negative(const Counters *counters, const Instruction *value, int depth) {
  if (!type_is_integer(value->type) || !depth) return false;
  if (type_is_unsigned(value->type) && type_scalar_size(value->type) < 4) return true;
  bool first = value->op != OP_PHI && value->operands.count && is_non_negative(counters, OPERAND(value, 0), depth - 1);
  Recurrence counter;
  switch (value->op) {
  case OP_CONSTANT: return value->integer >= 0 && (type_scalar_size(value->type) == 8 || value->integer <= INT32_MAX);
  case OP_THREAD_VALUE:
  case OP_LENGTH:
  case OP_DIMENSION: return true;
  case OP_CONVERT:
    return first && type_scalar_size(value->type) >= type_scalar_size(OPERAND(value, 0)->type) &&
           type_scalar_size(value->type) >= 4;
  case OP_REMAINDER:
  case OP_SHIFT_RIGHT: return first;
  case OP_AND: return first || is_non_negative(counters, OPERAND(value, 1), depth - 1);
  case OP_ADD:
  case OP_MULTIPLY:
    return first && value->flags & FLAG_NO_OVERFLOW && is_non_negative(counters, OPERAND(value, 1), depth - 1);
  case OP_PHI:
    return is_proved(counters, value) && !type_is_unsigned(value->type) && find_counter(value, &counter) &&
           counter.increment > 0 && counter.start && is_non_negative(counters, counter.start, depth - 1);
  default: return false;
  }
}

bool counters_is_non_negative(const Counters *counters, const Instruction *value) {
  return is_non_negative(counters, value, MOST_DEPTH);
}
