/* comparisons.h: keeps nvcc from four faults that each need a comparison for order. Inlining can bring any two
 * comparisons together, or put one at the end of any loop, so each becomes a call of hyb::less or its like unless its
 * own function proves it harmless. The programs in tests/nvcc show the faults:
 * - receding_counters.cu: NVVM ends a loop after one iteration if a counter starts at a known distance from its limit
 * and moves away from it, as in `for (k = last; k <= last && k >= 0; k--)`.
 * - wrapping_counters.cu: ptxas takes a counter with a constant step never to wrap around. An operand that may be such
 *   a counter also goes through hyb::uncounted.
 * - mixed_signs.cu: ptxas drops a branch on `a < b` that follows one on the same registers, whatever their signs. NVVM
 *   also makes unsigned comparisons of switches and of tests for equality.
 * - absolute_nan.cu: ptxas takes the absolute value of a float to be at least 0, though it may be NaN.
 * Tests:  tests/conformance/semantics/{CountersBehindCalls,MixedSigns}.cs,
 *         tests/transcoder/cases/HiddenComparisons.cs */
#ifndef HYBRIDIZER_COMPARISONS_H
#define HYBRIDIZER_COMPARISONS_H

#include "workarounds/repetition.h"

void comparisons_hide(const Repetition *repetition, Function *function);

#endif
