#include "tuning/divisions.h"

#include "ir/control.h"
#include "tuning/guard_code.h"
#include "tuning/remarks.h"

/* Each takes a register all through the nest. */
enum { MOST_DIVISORS = 6 };

static bool is_never_negative(Guard *guard, Instruction *value, Block *block) {
  if (value->type->kind == TYPE_UINT32) return true;
  Prover *prover = &guard->prover;
  prover_start(prover);
  return range_is_at_least(prover, range_of(prover, value, facts_at(prover, block)), 0) && guard_implies(guard);
}

static bool can_use_reciprocal(Guard *guard, Instruction *division) {
  Nest *nest = guard->nest;
  if ((division->op != OP_DIVIDE && division->op != OP_REMAINDER) ||
      (division->type->kind != TYPE_INT32 && division->type->kind != TYPE_UINT32))
    return false;
  Instruction *dividend = OPERAND(division, 0), *divisor = OPERAND(division, 1);
  const Loop *all = nest->tree.axes[nest->tree.axis_count - 1];
  return nest_resolve(nest, divisor)->op != OP_CONSTANT && loop_is_invariant(all, divisor) &&
         nest_is_invariant(nest, divisor) && !loop_is_invariant(all, dividend) &&
         is_never_negative(guard, dividend, division->block) && is_never_negative(guard, divisor, division->block);
}

static void replace(Instruction *division, Instruction *reciprocal) {
  Builder builder = builder_before(division);
  Instruction *dividend = OPERAND(division, 0), *divisor = OPERAND(division, 1);
  IntrinsicId id = division->op == OP_DIVIDE ? INTRINSIC_QUOTIENT_BY : INTRINSIC_REMAINDER_BY;
  Instruction *result = build_intrinsic(&builder, id, division->type, OPERANDS(dividend, divisor, reciprocal));
  result->variable = division->variable;
  instruction_replace(division, result);
}

bool divisions_use_reciprocals(Guard *guard) {
  Nest *nest = guard->nest;
  if (!nest->tree.axis_count) return false;
  Builder *builder = &guard->builder;
  InstructionList divisions = {0};
  StringList names = {0};
  Map reciprocals = {0};
  FOR_EACH_IN_FUNCTION (division, nest->function)
    if (can_use_reciprocal(guard, division)) LIST_PUSH(nest->arena, divisions, division);
  FOR_EACH (division, divisions) {
    Instruction *divisor = OPERAND(division, 1);
    Instruction **reciprocal = (Instruction **)map_place_pair(nest->arena, &reciprocals, divisor, NULL);
    if (*reciprocal || names.count == MOST_DIVISORS) continue;
    LIST_PUSH(nest->arena, names, nest_name(nest, divisor));
    Instruction *value =
        build_intrinsic(builder, INTRINSIC_RECIPROCAL_OF, divisor->type, OPERANDS(guard_value(guard, divisor)));
    *reciprocal = nest_pass(nest, value, text_format(nest->arena, "%s_reciprocal", LIST_LAST(names)));
  }
  FOR_EACH (division, divisions) {
    Instruction *reciprocal = map_get_pair(&reciprocals, OPERAND(division, 1), NULL);
    if (reciprocal) replace(division, reciprocal);
  }
  function_find_users(nest->function);
  /* Each thread of a flat kernel makes the reciprocals for itself, so it should have many iterations. */
  if (names.count && !nest->tree.loops.count && nest->entry->mode == HYB_MODE_FLAT && nest->tree.axis_count == 1 &&
      nest->call->width <= 1)
    nest->entry->loop_width = 0;
  remark_names(nest, "a reciprocal takes the place of dividing by", names);
  return names.count;
}
