/* loop_copy.h: copies of a loop, and of its parts. */
#ifndef HYBRIDIZER_LOOP_COPY_H
#define HYBRIDIZER_LOOP_COPY_H

#include "ir/builder.h"
#include "loops/tree.h"

/* Returns the copy's header. It has `entry` in place of the block that enters the original. */
Block *loop_copy(Block *header, Block *entry);
/* Copies what the loop computes of an invariant. */
Instruction *loop_copy_invariant(Builder *builder, const Loop *loop, Instruction *value);

#endif
