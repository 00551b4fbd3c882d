/* reductions.h: values that a loop only folds terms into.
 * Needs: the function's users. */
#ifndef HYBRIDIZER_REDUCTIONS_H
#define HYBRIDIZER_REDUCTIONS_H

#include "loops/tree.h"

typedef struct {
  Instruction *phi;
  /* OP_ADD, also where terms are subtracted; OP_MULTIPLY, OP_AND, OP_OR or OP_XOR; OP_NATIVE for Math.Min and Math.Max
   * of floats; OP_SELECT for a search. */
  Opcode operation;
  InstructionList updates; /* all that holds a partial result, with the phi */
  IntrinsicId intrinsic;   /* of OP_NATIVE */
  /* A search is `if (term > best) { best = term; place = ...; }`, with any ordering. */
  Opcode preference;          /* how a term that wins compares to the best so far */
  InstructionList companions; /* the other phis that it sets then */
  Instruction *test;
  bool wins_if; /* that is the test's result */
} Reduction;

/* Whether the loop does nothing with this phi of its header but apply one operation to it and other values, perhaps
 * on a condition or in inner loops, or search for an extreme. */
bool reduction_of(Arena *arena, const Loop *loop, Instruction *phi, Reduction *reduction);
/* Whether any grouping of the terms gives the same bits. For a search, the earlier of two groups has to be known. */
bool reduction_is_associative(const Reduction *reduction);
/* It gives the same if a term is taken twice, so it needs no identity. */
bool reduction_is_idempotent(const Reduction *reduction);
/* The bits of the value that changes nothing. */
int64_t reduction_identity(const Reduction *reduction);

#endif
