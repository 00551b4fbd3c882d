/* checking.h: the checking mode. Tells hybridizer/cpu/races.h of all that threads and iterations may do to memory that
 * they share.
 *
 *   store cache[i], x   ->   NOTE_STORE &cache[i], x, i;  store cache[i], x
 *
 * A write is noted before it happens and a read after, so a note never misses a signal that its load has seen.
 *
 * Limits: only on a target that can check races. A foreign function is taken to write all the shared memory that it is
 *         given. A parallel loop inside another runs on one thread, and is not checked.
 * Needs:  planned launches, and all allocations in place.
 * Leaves: each kernel with barriers or shared memory running on fibers, and the effects solved.
 * Tests:  tests/gallery/ */
#ifndef HYBRIDIZER_CHECKING_H
#define HYBRIDIZER_CHECKING_H

#include "ir/program.h"

/* Does nothing for a GPU, or unless the options ask for it. */
void checking_instrument(Program *program);

#endif
