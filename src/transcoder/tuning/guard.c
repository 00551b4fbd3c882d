#include "tuning/guard.h"

Guard guard_for(Region *region) {
  return (Guard){.region = region, .prover = prover_for(region)};
}

/* The least value that the conditions on a term alone leave it. */
static int64_t lowest_of(const Guard *guard, const Term *term) {
  int64_t lowest = term->lowest;
  FOR_EACH (condition, guard->conditions)
    if (condition.count == 1 && condition.parts[0].term == term && condition.parts[0].factor == 1 &&
        -condition.constant > lowest && -condition.constant <= term->highest)
      lowest = -condition.constant;
  return lowest;
}

/* The limits of a product or quotient rest on conditions themselves, so they must not be used to drop any. */
static bool follows_from(const Guard *guard, Linear wanted, Linear given) {
  Linear gap = linear_add(wanted, -1, given);
  if (!linear_is_valid(gap)) return false;
  int64_t lowest = gap.constant;
  for (int i = 0; i < gap.count; i++) {
    const Term *term = gap.parts[i].term;
    int64_t factor = gap.parts[i].factor;
    if (term->kind > TERM_LENGTH) return false;
    /* Conditions on one term are never dropped in favour of longer ones, so the reasoning has no circle. */
    lowest += factor * (factor < 0 ? term->highest : wanted.count > 1 ? lowest_of(guard, term) : term->lowest);
  }
  return lowest >= 0 && (wanted.count > 1 || given.count <= 1);
}

static bool is_implied(const Guard *guard, Linear wanted) {
  FOR_EACH (given, guard->conditions)
    if (follows_from(guard, wanted, given)) return true;
  return follows_from(guard, wanted, linear_constant(0));
}

void guard_accept(Guard *guard) {
  FOR_EACH (need, guard->prover.needs) {
    if (is_implied(guard, need)) continue;
    for (int i = guard->conditions.count - 1; i >= 0; i--)
      if (follows_from(guard, guard->conditions.items[i], need)) LIST_REMOVE(guard->conditions, i);
    LIST_PUSH(guard->region->arena, guard->conditions, need);
  }
}

bool guard_implies(const Guard *guard) {
  FOR_EACH (need, guard->prover.needs) {
    bool is_known = is_implied(guard, need);
    /* Nothing is dropped here, so any condition may serve. */
    FOR_EACH (given, guard->conditions) is_known |= linear_is_at_most(given, need);
    if (!is_known) return false;
  }
  return true;
}

bool guard_is_empty(const Guard *guard) {
  return !guard->conditions.count && !guard->tests.count && !guard->objects.count && !guard->separations.count;
}
