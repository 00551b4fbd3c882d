/* serial_loops.h: one GPU thread runs a kernel's method, and takes a thousand times as long over a loop as all would.
 * So a loop of the method's own, or a call that has one, becomes a parallel loop of one iteration. Tuning then spreads
 * it over the threads where that is sound, and otherwise it runs as before.
 *
 *   for (j = 0; j < n; j++) edge[j] = x;      ->    Parallel.For(0, 1, _ => { for (j = 0; j < n; j++) edge[j] = x; });
 *   Array.Copy(first, costs, n);              ->    Parallel.For(0, 1, _ => Array.Copy(first, costs, n));
 *
 * Limits: it writes the host's memory, so the kernel has joins anyway, and uses none of the method's own. It has one
 *         way out, leaves no value, and neither allocates nor prints.
 * Tests:  tests/conformance/tuning/SerialLoops.cs */
#ifndef HYBRIDIZER_SERIAL_LOOPS_H
#define HYBRIDIZER_SERIAL_LOOPS_H

#include "ir/program.h"

/* For a kernel that has parallel loops already. */
void serial_loops_outline(Function *kernel);

#endif
