/* residents.h: recognises the loads by which a resident array's members get at its data. */
#ifndef HYBRIDIZER_RESIDENTS_H
#define HYBRIDIZER_RESIDENTS_H

#include "ir/ir.h"

/* The resident array whose field of this name the instruction loads; else null. */
Instruction *resident_of(Instruction *load, const char *field);

/* An address in a resident array's elements, or a view or span of them. Only the host makes such arrays. Needs users.
 */
bool is_resident_data(Instruction *value);

/* The view whose field the instruction takes; else null. Its numbers are never negative. */
Instruction *view_of(Instruction *extract);

/* A method by which a kernel indexes or cuts a resident array or a view. */
bool method_is_of_view(const Method *method);

#endif
