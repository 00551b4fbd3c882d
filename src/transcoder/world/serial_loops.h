/* serial_loops.h: one GPU thread runs a kernel's method, and takes a thousand times as long over a loop as all would.
 * So a loop of the method's own, or a call that has one, becomes a parallel loop of one iteration. Tuning then spreads
 * it over the threads where that is sound, and otherwise it runs as before.
 *
 *   for (j = 0; j < n; j++) edge[j] = x;      ->    Parallel.For(0, 1, _ => { for (j = 0; j < n; j++) edge[j] = x; });
 *   Array.Copy(first, costs, n);              ->    Parallel.For(0, 1, _ => Array.Copy(first, costs, n));
 *
 * Limits: it writes the host's memory, so the kernel has joins anyway, and of the method's own it only reads structs.
 * It has one way out, and neither allocates nor prints. Tests:  tests/conformance/tuning/SerialLoops.cs */
#ifndef HYBRIDIZER_SERIAL_LOOPS_H
#define HYBRIDIZER_SERIAL_LOOPS_H

#include "ir/program.h"

/* For a kernel that has parallel loops already. */
void serial_loops_outline(Function *kernel);
/* The same for loops and calls that leave a few numbers for later code, as a sum does. That needs no store to the
 * host's memory, so it comes after planning, for the kernels that have joins anyway. */
void serial_loops_outline_reductions(Program *program);

#endif
