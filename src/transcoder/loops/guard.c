#include "loops/guard.h"

/* An empty loop does nothing, whichever version of it is chosen. */
static void assume_iterations(Guard *guard, const Loop *axis) {
  Prover *prover = &guard->prover;
  prover_start(prover);
  Range first = range_of(prover, axis->trips.first, (FactList){0});
  Range limit = range_of(prover, axis->trips.limit, (FactList){0});
  Linear last_offset = linear_plus(linear_add(limit.low, -1, first.low), -1);
  if (!prover->needs.count && range_is_point(first) && range_is_point(limit) && last_offset.count > 0)
    LIST_PUSH(guard->nest->arena, guard->conditions, last_offset);
}

Guard guard_for(Nest *nest) {
  Guard guard = {.nest = nest, .prover = prover_for(nest)};
  for (int axis = 0; axis < nest->tree.axis_count && !nest->header; axis++)
    assume_iterations(&guard, nest->tree.axes[axis]);
  guard.assumption_count = guard.conditions.count;
  return guard;
}

Guard guard_behind(const Guard *first, Nest *nest) {
  Guard guard = {.nest = nest, .prover = prover_for(nest), .earlier = first};
  FOR_EACH (term, first->prover.terms.all) LIST_PUSH(nest->arena, guard.prover.terms.all, term);
  FOR_EACH (condition, first->conditions) LIST_PUSH(nest->arena, guard.conditions, condition);
  guard.assumption_count = guard.conditions.count;
  return guard;
}

static bool is_never_negative(Linear sum, ConditionList given) {
  Limits limits;
  return linear_limits_given(sum, given, &limits) && limits.lowest >= 0;
}

/* The reasoning is about what the guard computes, so it has no circle even where one condition keeps another from
 * overflowing. */
static bool follows_from(Linear wanted, ConditionList given) {
  Limits limits;
  FOR_EACH (condition, given)
    if (is_never_negative(linear_add(wanted, -1, condition), given) && linear_limits_given(condition, given, &limits))
      return true;
  return is_never_negative(wanted, given);
}

void guard_accept(Guard *guard) {
  FOR_EACH (need, guard->prover.needs)
    if (!follows_from(need, guard->conditions)) LIST_PUSH(guard->nest->arena, guard->conditions, need);
}

bool guard_knows(const Guard *guard, Linear wanted) {
  /* Nothing is dropped here, so this may rest on all the conditions at once. */
  FOR_EACH (given, guard->conditions)
    if (linear_is_at_most(given, wanted)) return true;
  return follows_from(wanted, guard->conditions);
}

bool guard_implies(const Guard *guard) {
  FOR_EACH (need, guard->prover.needs)
    if (!guard_knows(guard, need)) return false;
  return true;
}

bool guard_contradicts(const Guard *guard) {
  FOR_EACH (need, guard->prover.needs)
    if (guard_knows(guard, linear_plus(linear_times(-1, need), -1))) return true;
  return false;
}

void guard_prune(Guard *guard) {
  ConditionList *conditions = &guard->conditions;
  /* Each is taken from the front, and goes to the back if it has to stay, so they keep their order. */
  for (int left = conditions->count - guard->assumption_count; left > 0; left--) {
    Linear condition = conditions->items[guard->assumption_count];
    LIST_REMOVE(*conditions, guard->assumption_count);
    if (!follows_from(condition, *conditions)) LIST_PUSH(guard->nest->arena, *conditions, condition);
  }
}

bool guard_is_empty(const Guard *guard) {
  return guard->conditions.count == guard->assumption_count && !guard->tests.count && !guard->objects.count &&
         !guard->separations.count;
}
