/* effects.h: what each function may do, as its callers see it. */
#ifndef HYBRIDIZER_EFFECTS_H
#define HYBRIDIZER_EFFECTS_H

#include "ir/program.h"

/* With what is known of its callees so far. */
int effects_of_body(const Function *function);
/* Makes the effects of all reached functions exact, and finds those that can give their heap memory back. */
void effects_solve(Program *program);

/* A load or store of a local, or of constant data. */
bool instruction_is_private_access(Instruction *instruction);

#endif
