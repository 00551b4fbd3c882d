/* residents.h: recognises the loads by which a resident array's members get at its data. */
#ifndef HYBRIDIZER_RESIDENTS_H
#define HYBRIDIZER_RESIDENTS_H

#include "ir/ir.h"

/* The resident array whose field of this name the instruction loads; else null. */
Instruction *resident_of(Instruction *load, const char *field);

#endif
