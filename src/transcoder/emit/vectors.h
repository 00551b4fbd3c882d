/* vectors.h: what code with operations on .NET's vectors needs besides their text. */
#ifndef HYBRIDIZER_EMIT_VECTORS_H
#define HYBRIDIZER_EMIT_VECTORS_H

#include "emit/unit.h"

/* Adds their header, if the program has any. */
void vectors_include(Unit *unit);
/* Whether the function has such operations once its calls are inlined. It then gets a copy for processors with AVX2
 * wherever it is entered: see `widest` in hybridizer/cpu/x86.h, which also keeps it out of line if it has to be. */
bool vectors_have_copy(Unit *unit, const Function *function);
/* The name by which a kernel or a parallel loop enters a function, or by which one that is not inlined is called. */
const char *vectors_entry_name(Unit *unit, const Function *function);

#endif
