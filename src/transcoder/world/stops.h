/* stops.h: the checks by which a launch's CancellationToken ends its kernel: see hybridizer/stopping.h.
 * A kernel that is launched with a token is an entry point of its own, with its own copy of each function, so other
 * launches pay nothing. The checks come after tuning and the vectoriser, and so change none of their decisions. One
 * goes ahead of each parallel loop of a staged kernel, into each recursive function, and round each sequential loop
 * that is not known to be short. A light loop has it only between strips of its trips (strips.h). A small function
 * whose arguments tell how long it runs has a copy without checks, for short runs.
 * The device headers check the parallel loops themselves, and waits. A foreign function is not interrupted.
 * Tests:  tests/conformance/interfaces/StoppedKernels.cs */
#ifndef HYBRIDIZER_STOPS_H
#define HYBRIDIZER_STOPS_H

#include "ir/program.h"

/* Ahead of planning. */
void stops_separate_kernels(Program *program);
void stops_add_checks(Program *program);

#endif
