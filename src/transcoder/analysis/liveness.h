/* liveness.h: which values of a function are still needed at a place. A slot counts as a value, which a store to the
 * whole of it defines. Needs ordered blocks. */
#ifndef HYBRIDIZER_LIVENESS_H
#define HYBRIDIZER_LIVENESS_H

#include "ir/ir.h"

typedef struct Liveness Liveness;

Liveness *liveness_of(Arena *arena, const Function *function);
/* The instructions, parameters and slots that are live just before this one, which is no phi. In the order of ids. */
InstructionList liveness_before(Liveness *liveness, const Instruction *instruction);

#endif
