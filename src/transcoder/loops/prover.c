#include "loops/prover.h"

enum { FUEL = 400 };

Prover prover_for(Nest *nest) {
  return (Prover){.nest = nest, .terms.arena = nest->arena};
}

void prover_start(Prover *prover) {
  prover->needs.count = prover->used.count = 0;
  prover->fuel = FUEL;
}

bool prover_need(Prover *prover, Linear first, Linear second) {
  if (linear_is_at_most(first, second)) return true;
  Linear gap = linear_add(second, -1, first);
  if (prover->refuses_needs || !linear_is_valid(gap) || linear_highest(gap) < 0) return false;
  /* A guard that asks for a huge size would hardly ever pass. */
  if (gap.constant < -LARGEST_LIKELY_SIZE) return false;
  LIST_PUSH(prover->nest->arena, prover->needs, gap);
  return true;
}

Linear prover_length(Prover *prover, Instruction *array) {
  if (!prover->nest->header) array = nest_resolve(prover->nest, array);
  return linear_of_value(&prover->terms, TERM_LENGTH, array, 0, INT32_MAX);
}
