/* loop_facts.h: answers what the kernel library asks about the loops around it (OP_LOOP_FACT). The same method may be
 * a kernel and the callee of another, so the answers wait until each kernel has its own copy. */
#ifndef HYBRIDIZER_LOOP_FACTS_H
#define HYBRIDIZER_LOOP_FACTS_H

#include "ir/program.h"

/* True if the function asked. */
bool loop_facts_answer(Function *function, LoopFact fact, int answer);

#endif
