/* clone.h: copies one function's body into another. */
#ifndef HYBRIDIZER_CLONE_H
#define HYBRIDIZER_CLONE_H

#include "ir/ir.h"

/* Returns the copied blocks, the entry first. The arguments stand for the parameters. */
BlockList clone_body(const Function *source, Function *into, Instruction **arguments);
/* A function like the source, without parameters and with one empty block. */
Function *clone_declaration(const Function *source);
/* A whole copy of a function that is ready. It calls the same functions. */
Function *clone_function(const Function *source);
Instruction *clone_parameter(Function *into, const Instruction *parameter);

#endif
