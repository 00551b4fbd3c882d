/* control.h: builds loops and branches. The builder is at the end of a block that has no terminator yet, and is left
 * so. Variables are slots, which promote_slots turns into phis. */
#ifndef HYBRIDIZER_CONTROL_H
#define HYBRIDIZER_CONTROL_H

#include "ir/builder.h"

typedef struct {
  Instruction *slot, *index; /* the counter, and its value in the body */
  Block *header, *exit;
} OpenLoop;

/* Moves the instruction that the builder stands before, and all after it, to a block that it returns. build_end leads
 * there. */
Block *build_split(Builder *builder);
/* Returns the block after the branch, for build_end. */
Block *build_if(Builder *builder, Instruction *condition);
void build_end(Builder *builder, Block *after);

/* Puts an instruction whose value has no users behind a branch. */
void instruction_run_only_if(Instruction *instruction, Instruction *condition);

/* for (name = first; name < limit; name++) */
OpenLoop build_for(Builder *builder, const char *name, Instruction *first, Instruction *limit);
void build_end_for(Builder *builder, const OpenLoop *loop);
/* Asks nvcc to unroll the loop of this header `count` times, or fully for 0. */
void header_set_unrolling(Block *header, int count);

/* Arithmetic that the caller knows not to overflow, or a comparison that needs no workaround. */
Instruction *build_exact(Builder *builder, Opcode op, Instruction *first, Instruction *second);

/* Turns a parallel loop into ordinary ones around a call. */
void expand_parallel_loop(Instruction *loop);

#endif
