/* costs.h: rough costs on a GPU, for choosing between ways to run a nest. */
#ifndef HYBRIDIZER_COSTS_H
#define HYBRIDIZER_COSTS_H

#include "loops/accesses.h"

/* In instructions. A loop whose length is not known costs this much or more. */
enum { LOOP_COST = 1000 };
/* A warp fetches memory in sectors of 32 bytes, at worst one for each thread. */
enum { SCATTERED_SECTORS = 32 };

int instruction_cost(const Instruction *instruction);
/* LOOP_COST if it has a loop. */
int function_cost(const Function *function);
/* Likewise, but a loop of constant length counts as unrolled. */
int nest_cost(const Nest *nest);
/* The cost of what each iteration does, over the whole loop. */
int64_t loop_weigh(const Loop *loop, int64_t cost);

/* How many sectors a warp fetches for the access, if its threads have consecutive values of the counter. */
int access_sectors(Nest *nest, const MemoryAccess *access, const Instruction *counter);
/* The threads take neighbouring elements, rather than one or scattered ones. */
bool access_is_coalesced(int sectors);

#endif
