/* accesses.h: the checking mode's notes on the loads, stores and atomic operations of one function. */
#ifndef HYBRIDIZER_CHECKING_ACCESSES_H
#define HYBRIDIZER_CHECKING_ACCESSES_H

#include "ir/program.h"

/* The set of fields and statics that threads or iterations may write. Leaves the users of all functions found. */
Map checking_find_changing_fields(Program *program);
/* Needs the users of the function and of its callees. */
void checking_note_accesses(Function *function, const Map *changing);
/* A copy of the instruction's position, with the name as its method. */
const Position *checking_named_position(const Instruction *instruction, const char *name);

#endif
