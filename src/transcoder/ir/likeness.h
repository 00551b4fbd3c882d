/* likeness.h: whether two instructions compute the same value, though nothing has merged them. */
#ifndef HYBRIDIZER_IR_LIKENESS_H
#define HYBRIDIZER_IR_LIKENESS_H

#include "ir/ir.h"

/* Whether nothing changes memory between the two. */
typedef bool LoadsAgree(const void *context, const Instruction *first, const Instruction *second);

/* Also true of two checks of such values. */
bool instructions_are_alike(Instruction *first, Instruction *second, LoadsAgree *loads_agree, const void *context);

#endif
