/* facts.h: what the branches on the way to a block say. */
#ifndef HYBRIDIZER_FACTS_H
#define HYBRIDIZER_FACTS_H

#include "loops/prover.h"

/* A condition and how it came out on the way to a block. */
typedef struct {
  Instruction *condition;
  bool holds;
  bool is_check; /* the other way was a fault */
} Fact;

typedef LIST(Fact) FactList;

/* What is known on entering the block, from branches within the nest. */
FactList facts_at(Prover *prover, Block *block);
FactList facts_with(Prover *prover, FactList facts, Instruction *condition, bool holds);
/* Whether the last query used all the branches on the way to the block that have to do with the value. If not, the
 * program may well keep the value in a narrower range than the one found. */
bool facts_are_covered(Prover *prover, Block *block, Instruction *value);

#endif
