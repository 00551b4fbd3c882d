/* garbage.h: memory follows what is alive. An iteration of a shared loop gives back what it allocated, and so does a
 * function that nothing can leave. This pass sees to the sequential loops, wherever they are.
 *
 *   for (...) {                      BEGIN_ROUNDS                     BEGIN_ROUNDS
 *     a = new float[n];       ->     for (...) {                      for (...) {
 *     ...                              ...                     or       ...
 *   }                                  RELEASE_ROUND                    if (COLLECTION_IS_DUE) COLLECT(roots)
 *                                    }                                }
 *
 * The first is for a loop that neither carries nor stores a pointer. The second calls hybridizer/collector.h, which has
 * to find each pointer to what the thread has allocated since the loop began:
 *
 *   in a phi, or on the function's stack     it is a root
 *   on a caller's stack                      that storage moves to the heap
 *   in the thread's own arena                the collector looks there
 *   elsewhere, stored by the serial thread   the store is followed by REMEMBER
 *   elsewhere, stored by an iteration        for what escapes it, by PUBLISH_SPARED
 *   elsewhere                                the allocation is pinned
 *
 * The arrays of numbers that a shared loop leaves to the serial thread, such as the rows of a new grid, come from one
 * allocation of that thread's, the loop's nursery.
 *
 * Needs:  to come after all passes that turn memory into values.
 * Limits: a loop that only grows a collection, or prepares an exception, is left alone. What is published or pinned
 * stays. No irreducible function is collected. Tests:  tests/conformance/libraries/Garbage.cs,
 * tests/transcoder/cases/Garbage.cs */
#ifndef HYBRIDIZER_GARBAGE_H
#define HYBRIDIZER_GARBAGE_H

#include "ir/program.h"

void garbage_reuse(Program *program);

/* For a slot or an allocation of the function. */
void storage_move_to_heap(Function *function, Instruction *storage);

#endif
