/* unwinding.h: leaves no trace of handlers but ordinary branches, so that later passes need not know of them.
 * A call under a handler goes to a copy of its callee that fills in the caller's record and returns:
 *
 *   r = call f(x); if (caught r, record) ...   ->   failed = false; r = call f'(record, &failed, x); if (failed) ...
 *
 * The first iteration of a parallel loop that throws takes the record, and the others may still run. Where no handler
 * is left, the record becomes a fault. */
#ifndef HYBRIDIZER_UNWINDING_H
#define HYBRIDIZER_UNWINDING_H

#include "ir/program.h"

/* `functions` are all that kernels can call. */
void unwinding_lower(Program *program, FunctionList functions);
/* Takes any instruction. A throw gets what it needs at run time: an object for its handler, or a call that logs its
 * message. */
void throw_lower(Instruction *throw);

#endif
