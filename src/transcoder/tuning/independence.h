/* independence.h: what the passes that spread an inner loop over threads ask of its iterations. */
#ifndef HYBRIDIZER_INDEPENDENCE_H
#define HYBRIDIZER_INDEPENDENCE_H

#include "loops/dependences.h"

/* Why no inner loop of the nest can be spread, or null. */
const char *independence_obstacle(const Nest *nest, const MemoryAccesses *accesses);
/* Whether their order cannot matter, within one run of `scope`: see loops/dependences.h. */
bool accesses_commute(Guard *guard, const MemoryAccess *first, const MemoryAccess *second, const Loop *scope);
/* Whether it reads or writes the thread's own memory, or makes some. */
bool instruction_uses_local_memory(const Instruction *instruction);
/* Whether no iteration leaves anything in the thread's own memory for another, or for the code after the loop. */
bool loop_keeps_locals_inside(const Loop *loop);

#endif
