/* reductions.h: values that a loop only folds terms into.
 * Needs: the function's users. */
#ifndef HYBRIDIZER_REDUCTIONS_H
#define HYBRIDIZER_REDUCTIONS_H

#include "loops/tree.h"

typedef struct {
  Instruction *phi;
  Opcode operation;        /* OP_ADD, also where terms are subtracted; OP_MULTIPLY, OP_AND, OP_OR or OP_XOR */
  InstructionList updates; /* all that holds a partial result, with the phi */
} Reduction;

/* Whether the loop does nothing with this phi of its header but apply one operation to it and other values, perhaps
 * on a condition or in inner loops. For integers, the terms may then be grouped at will. */
bool reduction_of(Arena *arena, const Loop *loop, Instruction *phi, Reduction *reduction);
/* The bits of the value that changes nothing. */
int64_t reduction_identity(const Reduction *reduction);

#endif
