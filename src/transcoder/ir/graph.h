/* graph.h: order, dominators and loops of a function's blocks. Each call makes the one before it itself. */
#ifndef HYBRIDIZER_GRAPH_H
#define HYBRIDIZER_GRAPH_H

#include "ir/ir.h"

/* Drops unreachable blocks and sorts the rest in reverse postorder. */
void function_order_blocks(Function *function);
void function_find_dominators(Function *function);
void function_find_loops(Function *function);

bool block_dominates(const Block *first, const Block *second);
bool instruction_dominates(const Instruction *first, const Instruction *second);
bool block_is_in_loop(const Block *block, const Block *header);
/* Whether it can run twice in one call. Needs function_find_loops. */
bool block_may_repeat(const Block *block);

#endif
