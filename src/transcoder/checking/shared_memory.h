/* shared_memory.h: the checking mode. Tells hybridizer/cpu/races.h of all that a block may do to its shared memory.
 *
 *   store cache[i], x   ->   NOTE_STORE &cache[i], x;  store cache[i], x
 *
 * Limits: only on a target that can check races. A foreign function is taken to write all that it is given.
 * Needs:  planned launches.
 * Leaves: each kernel with barriers or shared memory running on fibers, and the effects solved.
 * Tests:  tests/gallery/ */
#ifndef HYBRIDIZER_SHARED_MEMORY_H
#define HYBRIDIZER_SHARED_MEMORY_H

#include "ir/program.h"

/* Does nothing for a GPU, or unless the options ask for it. */
void checking_instrument(Program *program);

#endif
