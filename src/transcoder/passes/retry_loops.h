/* retry_loops.h: .NET has no atomic addition of floating-point numbers, so programs retry a CompareExchange. Among
 * thousands of threads nearly every try fails. Such a loop does what one atomic addition does, which can be gathered.
 *
 *   do { seen = total; } while (CompareExchange(ref total, seen + x, seen) != seen);
 *   ->  seen = AtomicAdd(ref total, x);
 *
 * The next try may also start from the exchange's result, and may compare bits, as AtomicExpr.apply does.
 * Limits: the loop is one block, whose only write is the exchange.
 * Tests:  tests/conformance/tuning/RetryLoops.cs, tests/transcoder/cases/Gathering.cs */
#ifndef HYBRIDIZER_RETRY_LOOPS_H
#define HYBRIDIZER_RETRY_LOOPS_H

#include "ir/ir.h"

bool replace_retry_loops(Function *function);

#endif
