/* cold_code.h: code from which every path ends in an exception. It can move into a function of its own, so that the
 * making of messages does not swell the function that does the work.
 *
 *   if (n < 0) { text = Join("bad ", Format(n)); throw E(text); }   ->   if (n < 0) { f_throws(n); unreachable; }
 *
 * Limits: only a part with one way in and at least two calls or allocations, outside a kernel's own function. */
#ifndef HYBRIDIZER_COLD_CODE_H
#define HYBRIDIZER_COLD_CODE_H

#include "ir/program.h"

/* Leaves each block's `scratch` null if it is cold. Needs the blocks in order. */
void cold_code_find(Function *function);
/* The functions that kernels come to otherwise than through cold code. */
FunctionList cold_code_list_hot(Arena *arena, const Program *program);
/* Appends the new functions, which are ready. */
void cold_code_outline(Function *function, FunctionList *made);

#endif
