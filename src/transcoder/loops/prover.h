/* prover.h: the state of the queries about one nest. What a query cannot prove ahead, it adds to the `needs`:
 * conditions under which its answer holds. Those rule out overflow, for instance. */
#ifndef HYBRIDIZER_PROVER_H
#define HYBRIDIZER_PROVER_H

#include "loops/linear.h"
#include "loops/nest.h"

enum { LARGEST_LIKELY_SIZE = INT32_MAX / 2 };

typedef struct {
  Nest *nest;
  Terms terms;
  ConditionList needs;
  InstructionList used; /* the conditions of the facts that the query drew on */
  bool trusts_checks;   /* checks count as facts */
  bool refuses_needs;
  int fuel;
  Map facts;      /* by block */
  Map hypotheses; /* the ranges of the phis whose induction is being proved */
} Prover;

Prover prover_for(Nest *nest);
/* Forgets the needs of earlier queries. */
void prover_start(Prover *prover);
/* Adds the need that first <= second. False if that cannot be, or needs are refused. */
bool prover_need(Prover *prover, Linear first, Linear second);
/* Of an invariant array. */
Linear prover_length(Prover *prover, Instruction *array);

#endif
