/* observe.h: --dump-ir and --verify-ir. The pipeline calls these after each pass, and a pass after each of its steps.
 * With either option they put blocks in order and resolve operands; without, they do nothing. */
#ifndef HYBRIDIZER_OBSERVE_H
#define HYBRIDIZER_OBSERVE_H

#include "ir/program.h"

/* Verifies it, and dumps it if it has changed since it was last observed. */
void observe_function(Function *function, const char *step);
/* Likewise for each function that is reached. */
void observe_program(Program *program, const char *step);
/* After a step that only reads: a function that has changed is an internal error. */
void observe_unchanged(Program *program, const char *step);

#endif
