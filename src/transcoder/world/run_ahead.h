/* run_ahead.h: on a GPU, the thread that runs a staged kernel's method only queues the parallel loops, and goes on: see
 * hybridizer/cuda/stages.h. This has it wait for them ahead of the code that could tell.
 *
 *   for (...) { Parallel.For(...); Parallel.For(...); if (error[0] < limit) break; }
 *   for (...) { queue; queue; JOIN_STAGES; if (error[0] < limit) break; }
 *
 * It goes on through arithmetic, locals, checks (a fault waits by itself), calls of such code, and loads of what no
 * loop writes. It waits for any other load, for a store, `new` or output, and for a loop of its own, which might never
 * end. Needs:  tuned loops, since their guards load too. Limits: memory is told apart by field and by type of element,
 * so one float that is read waits for any loop that writes floats. With the debugger's code, or `goto` into a loop, it
 * waits for each loop. Tests:  tests/transcoder/cases/RunningAhead.cs, tests/conformance/tuning/TimeLoops.cs */
#ifndef HYBRIDIZER_RUN_AHEAD_H
#define HYBRIDIZER_RUN_AHEAD_H

#include "analysis/memory.h"

/* When the launch is planned, since the points-to analysis does not know tuned loops. */
void run_ahead_list_writes(EntryPoint *entry, const MemoryUse *use);

/* For a staged kernel on a GPU. */
void run_ahead_add_joins(EntryPoint *entry, bool after_each_loop);

bool instruction_is_stage(const Instruction *instruction);
/* Whether it is the header of a loop that has one. Needs function_find_loops. */
bool block_starts_time_loop(const Block *header);

#endif
