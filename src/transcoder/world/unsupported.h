/* unsupported.h: what has no translation is an error where every launch must come to it. Anywhere else it is a
 * NotSupportedException on that path, with one warning for each kernel.
 *
 * Leaves: no OP_UNSUPPORTED in the functions that are reached. */
#ifndef HYBRIDIZER_UNSUPPORTED_H
#define HYBRIDIZER_UNSUPPORTED_H

#include "ir/program.h"

void unsupported_report(Program *program);
/* For the planning of launches: refuses the function's instructions of this kind at this position. */
void unsupported_add(const Function *function, Opcode op, const Position *position, DiagnosticCode code,
                     const char *message);
void unsupported_report_added(Program *program);

#endif
