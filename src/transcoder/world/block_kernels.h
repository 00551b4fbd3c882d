/* block_kernels.h: which kernels run on every thread of the user's shape.
 * Code that does not run must change nothing. So a kernel that may do its work without coming to a thread index, such
 * as one behind a flag or in an override, is compiled twice. It starts as an ordinary kernel, in which reading the
 * index is a fault. The runtime then undoes the launch, and runs the kernel's block variant in its place. Tests:
 * tests/conformance/loops/ThreadIndexNeverRead.cs */
#ifndef HYBRIDIZER_BLOCK_KERNELS_H
#define HYBRIDIZER_BLOCK_KERNELS_H

#include "ir/program.h"

/* Sets the mode of the block kernels, and adds the block variants after all other entry points. */
void block_kernels_find(Program *program);

/* An error of the build or, since a block variant may never run, an exception from its launch. */
void block_kernel_refuse(EntryPoint *entry, const Function *function, const Position *position, DiagnosticCode code,
                         const char *message);
/* Likewise for a loop that cannot be shared among the threads, but as world/unsupported.h says if no other kind of
 * kernel has the loop. */
void block_kernel_refuse_loop(EntryPoint *entry, const Instruction *loop, const char *message);
/* Leaves only that exception of each block variant that was refused. */
void block_kernels_drop_refused(Program *program);

#endif
