/* duplication.h: changes to the graph that give a value several definitions. They leave the function with slots in
 * place of phis, for function_clean_up. */
#ifndef HYBRIDIZER_DUPLICATION_H
#define HYBRIDIZER_DUPLICATION_H

#include "ir/ir.h"

/* Afterwards no value is used outside its block, so edges can be changed at will. */
void function_demote_values(Function *function);
/* Turns the edge from `from` to `old` into one to `target`. Neither has phis. */
void block_retarget(Block *from, Block *old, Block *target);
/* The edges into these blocks from any block outside `cycle` go to a copy of them instead. False if they hold something
 * that must stay unique. `cycle` has a flag for each block's index. */
bool duplicate_for_entries(Function *function, BlockList blocks, const bool *cycle);
/* Node splitting: gives one cycle with several entries a single one. False if there is none, or it cannot. */
bool split_irreducible_cycle(Function *function);
/* Threads must meet at one barrier, and an array that two copies give would leave the stack. */
bool instruction_must_be_unique(const Instruction *instruction);

#endif
