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
/* Likewise at an instruction, with the checks of indices that it has passed. */
FactList facts_after_checks(Prover *prover, Instruction *instruction);
/* An index that is compared with a length, as those of spans, views and arrays of several dimensions are. */
bool check_is_of_index(const Instruction *check);
FactList facts_with(Prover *prover, FactList facts, Instruction *condition, bool holds);
/* Whether the last query used all the branches on the way to the block that have to do with the value. If not, the
 * program may well keep the value in a narrower range than the one found. */
bool facts_are_covered(Prover *prover, Block *block, Instruction *value);

#endif
