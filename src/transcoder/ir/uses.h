/* uses.h: questions about all the users of a value, and changes to them. All need function_find_users. */
#ifndef HYBRIDIZER_USES_H
#define HYBRIDIZER_USES_H

#include "ir/ir.h"

/* Whether a user of an address gives the address of a part of it, which then counts as the address itself. */
typedef bool (*PartTest)(const Instruction *user);

/* Whether the address and its parts are only loaded from and stored to, and never as volatile. Adds those loads and
 * stores to `accesses`, unless that is null. */
bool uses_are_accesses(const Instruction *address, PartTest is_part, InstructionList *accesses);
/* The value stays, and so does its use by what was built since the users were found, such as the replacement. */
void uses_replace(const Instruction *value, Instruction *replacement);

#endif
