#include "workarounds/wrapping_steps.h"

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/graph.h"
#include "types/types.h"

enum { MOST_DEPTH = 4 };

/* A call may compare it once nvcc has inlined that. */
static bool is_compared(const Instruction *value, int depth) {
  FOR_EACH (user, value->users) {
    if (instruction_is_ordering(user) || (user->op == OP_CALL && user->type->kind == TYPE_BOOL)) return true;
    bool is_computed = instruction_is_arithmetic(user) || user->op == OP_CONVERT;
    if (depth && is_computed && type_is_integer(user->type) && is_compared(user, depth - 1)) return true;
  }
  return false;
}

/* No inlining can make a constant of it. */
static bool is_unknowable(const Instruction *value, const Block *header, int depth) {
  if (value->op == OP_THREAD_VALUE) return true;
  if (value->op == OP_PHI) return value->block == header;
  if (value->op == OP_LOAD) return OPERAND(value, 0)->op == OP_ELEMENT && block_is_in_loop(value->block, header);
  FOR_EACH (operand, value->operands)
    if (depth && is_unknowable(operand, header, depth - 1)) return true;
  return false;
}

/* Whether a counter for which the condition comes out that way has room for its step. */
static bool leaves_room(const Instruction *condition, bool holds, const Instruction *counter, int64_t step) {
  if (condition->op == (holds ? OP_AND : OP_OR))
    return leaves_room(OPERAND(condition, 0), holds, counter, step) ||
           leaves_room(OPERAND(condition, 1), holds, counter, step);
  if (!instruction_is_ordering(condition) || (OPERAND(condition, 0) != counter && OPERAND(condition, 1) != counter))
    return false;
  Opcode op = holds ? condition->op : opcode_opposite(condition->op);
  bool is_first = OPERAND(condition, 0) == counter, is_strict = op == OP_LESS || op == OP_GREATER;
  if (((op <= OP_LESS_EQUAL) == is_first) != (step > 0)) return false;
  int64_t overshoot = step - (is_strict ? step > 0 ? 1 : -1 : 0), last = 0;
  const Instruction *limit = OPERAND(condition, is_first);
  if (!overshoot) return true;
  if (limit->op != OP_CONSTANT || __builtin_add_overflow(limit->integer, overshoot, &last)) return false;
  return fold_truncate(counter->type, (uint64_t)last) == last &&
         (!type_is_unsigned(counter->type) || (last >= 0 && limit->integer >= 0));
}

static bool cannot_wrap(const Instruction *next, const Instruction *counter, const Instruction *amount) {
  if (next->flags & FLAG_NO_OVERFLOW && next->type == counter->type) return true;
  const Block *header = counter->block;
  if (amount->op != OP_CONSTANT || amount->integer != (int32_t)amount->integer || header->last->op != OP_BRANCH ||
      next->block == header || next->type != counter->type)
    return false;
  bool holds = block_is_in_loop(SUCCESSOR(header, 0), header);
  if (holds == block_is_in_loop(SUCCESSOR(header, 1), header)) return false;
  return leaves_room(OPERAND(header->last, 0), holds, counter, next->op == OP_ADD ? amount->integer : -amount->integer);
}

/* Whether the value is what the counter goes on with, perhaps after further steps. */
static bool leads_back(const Instruction *value, const Instruction *counter, int depth) {
  FOR_EACH (user, value->users) {
    bool keeps_step = user->op == OP_ADD || user->op == OP_SUBTRACT || user->op == OP_CONVERT || user->op == OP_PHI;
    if (user == counter || (depth && keeps_step && leads_back(user, counter, depth - 1))) return true;
  }
  return false;
}

static void hide_step(Instruction *next, int side) {
  Instruction *counter = OPERAND(next, !side), *amount = OPERAND(next, side);
  while (counter->op == OP_CONVERT) counter = OPERAND(counter, 0);
  if (counter->op != OP_PHI || counter->block->loop != counter->block || !leads_back(next, counter, MOST_DEPTH) ||
      !is_compared(counter, MOST_DEPTH) || is_unknowable(amount, counter->block, MOST_DEPTH) ||
      cannot_wrap(next, counter, amount))
    return;
  Builder builder = builder_before(next);
  OPERAND(next, side) = build_native(&builder, "hyb::opaque", 0, amount->type, amount, NULL);
}

void wrapping_steps_hide(Program *program) {
  FOR_EACH (function, program->reached) {
    function_find_users(function);
    FOR_EACH_IN_FUNCTION (next, function) {
      if ((next->op != OP_ADD && next->op != OP_SUBTRACT) || !type_is_integer(next->type)) continue;
      hide_step(next, 1);
      if (next->op == OP_ADD) hide_step(next, 0);
    }
  }
}
