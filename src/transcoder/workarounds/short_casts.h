/* short_casts.h: keeps arithmetic at 32 bits. ptxas widens the result of neg.s16 without wrapping it, so that
 * -(-32768) comes out as 32768 (tests/nvcc/negated_shorts.cu). NVVM computes in 16 bits only what is cast from or to
 * them, so the number is hidden at each such cast.
 * Tests:  tests/conformance/semantics/NegatedShorts.cs */
#ifndef HYBRIDIZER_SHORT_CASTS_H
#define HYBRIDIZER_SHORT_CASTS_H

#include "ir/ir.h"

void short_casts_hide(Function *function);

#endif
