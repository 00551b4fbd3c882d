/* field_runs.h: neighbouring fields of a class that a span or pointer may step through, as in
 * MemoryMarshal.CreateSpan(ref x, 3). An object holds all of such a run, and its fields count as one place. */
#ifndef HYBRIDIZER_FIELD_RUNS_H
#define HYBRIDIZER_FIELD_RUNS_H

#include "ir/ir.h"

/* The fields that this address of a field may lead to, or none if it stays in its own. Needs function_find_users. */
FieldList field_run_from(const Instruction *address);
void field_run_join(FieldList run);
bool field_starts_run(const Field *field);

#endif
