/* planning.h: how each entry point is launched: its mode, what it needs, and what is copied each way. The parallel
 * loops of the kernel itself are distributed, in a copy of it. Unless it is a block kernel, its mode follows from them:
 *
 *   no loop                                          single
 *   n = a.Length; Parallel.For(0, n, ...)            flat: every thread can repeat the code around the one loop
 *   a[0] = 1; Parallel.For(...); Parallel.For(...)   staged: one thread runs the method, and queues each loop
 *
 * Limits: a loop that is reached through recursion, a virtual call or a delegate is not distributed. */
#ifndef HYBRIDIZER_PLANNING_H
#define HYBRIDIZER_PLANNING_H

#include "ir/program.h"

void plan_launches(Program *program);
/* After tuning, for the staged kernels of a GPU: see run_ahead.h and resumption.h. */
void plan_stages(Program *program);

#endif
