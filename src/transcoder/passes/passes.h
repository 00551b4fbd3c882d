/* passes.h: the passes over one function. A bool says whether one changed anything. pass_table.c orders them. */
#ifndef HYBRIDIZER_PASSES_H
#define HYBRIDIZER_PASSES_H

#include "ir/program.h"

/* Turns slots that are only loaded and stored into SSA values, and drops those that are never read. */
bool promote_slots(Function *function);
/* Folds instructions, and drops checks that a dominating check has made. */
bool fold_instructions(Function *function);
/* Drops dead branches and empty blocks, and joins straight lines. */
bool simplify_graph(Function *function);
/* Where the branch or switch that ends the block goes for this value. */
Block *block_chosen_successor(const Block *block, int64_t value);
bool remove_dead_code(Function *function);
/* In library code, drops all that only leads to an exception or to something without a translation. */
bool trim_dead_ends(Function *function);
/* Drops the object of an exception that the host can make again, and handlers of calls that cannot throw. */
bool reduce_throws(Function *function);
/* Makes `&&`, `||` and `?:` expressions again where their operands are free of effects. */
bool merge_conditions(Function *function);
/* Inlines what has no name worth keeping, and whatever holds a parallel loop. Prepares the callees. */
bool inline_calls(Function *function);
void inline_call(Instruction *call);
/* Passes captured variables as parameters where a closure is only read. */
bool remove_closures(Function *function);
/* Answers the kernel library's questions about a delegate, once its target is known. */
bool answer_estimates(Function *function);
/* Gives a loop of the kernel library a body that calls the user's lambdas directly. */
bool specialise_library_loops(Function *function);
/* Turns the fields of objects that go nowhere into slots. */
bool dissolve_objects(Function *function);
/* Marks the allocations that can live on the stack. */
bool place_on_stack(Function *function);
/* Whether it could, by its size. */
bool allocation_is_small(const Instruction *allocation);
/* Inlines what a function does with the objects that it makes, where that leaves nothing of them. */
void evaluate_partially(Function *function);
/* Makes counted loops, with one entry, of what that leaves. */
void reshape_iterator_loops(Function *function);
/* Gives the user's code .NET's distances between fields, and refuses what else would show that they lie elsewhere. */
bool check_layouts(Function *function);
/* Promotes slots, folds and drops what is dead, until nothing changes. */
void function_clean_up(Function *function);
/* Gives each `return` of the C# an exit of its own. */
void split_returns(Function *function);
void separate_loops(Function *function);

#endif
