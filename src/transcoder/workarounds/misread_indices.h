/* misread_indices.h: keeps NVVM from taking apart an index that it would get wrong. See in tests/nvcc:
 * - backward_indices.cu: it takes a negative factor to be positive, so after `a[9 - 3 * (m & 3)] = 4` it does not load
 *   a[3] again.
 * - far_indices.cu: it derives `a[c - k + 3]` from `a[c - k]` by the difference of their constants, even if c + 3 has
 *   wrapped around.
 * Every index is followed back to its sources, through all callers and callees, as inlining would. An operation on the
 * way is hidden if it may come to a negative multiple or to a large constant term. So is what cannot be followed: a
 * number from memory or from a struct, and what a loop has left in a variable.
 * Needs:  the users and loops of all reached functions.
 * Tests:  tests/conformance/semantics/{BackwardIndices,StridesBehindCalls}.cs,
 *         tests/transcoder/cases/HiddenIndices.cs */
#ifndef HYBRIDIZER_MISREAD_INDICES_H
#define HYBRIDIZER_MISREAD_INDICES_H

#include "ir/program.h"

void misread_indices_hide(Program *program);

#endif
