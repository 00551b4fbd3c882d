/* draft.h: most of the instructions that a function has on its way from IL are gone at the end. So it is built in
 * scratch memory, and only what is left moves out, in order, which also makes each later walk over it cheaper. */
#ifndef HYBRIDIZER_DRAFT_H
#define HYBRIDIZER_DRAFT_H

#include "ir/ir.h"

/* Drafts end in the opposite order of their beginnings. */
void draft_begin(Function *function);
/* Needs ordered blocks and function_find_users. Pointers to its blocks and instructions become invalid, but for those
 * to parameters and slots. Finds the users and loops again. */
void draft_end(Function *function);
/* Leaves the function without a body. */
void draft_discard(Function *function);

#endif
