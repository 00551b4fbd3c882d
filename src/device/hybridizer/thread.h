// thread.h: how a kernel's body is run, the same text on every flavor. cuda/ and cpu/ each give, in namespace hyb:
//
//   HYB_KERNEL(symbol, Mode, needs, Arguments) { body }    the body sees `thread` and `arguments`
//   HYB_BOUNDED_KERNEL(symbol, Mode, needs, Arguments, maxThreads, minBlocks) { body }
//   Thread, thread_index, block_index, block_size, grid_size, sync_threads, memory_fence, fault, check_stack
//   parallel_for, parallel_for_2d    the loop of a Flat kernel
//   staged_for, staged_for_2d        the loops of a Staged kernel; captures must not point to the caller's locals
//
// The rest is shared: memory.h (statics, shared memory, heap, output) and loops.h (grid_for, grid_for_2d).
#ifndef HYBRIDIZER_THREAD_H
#define HYBRIDIZER_THREAD_H

#ifdef __CUDACC__
#include <hybridizer/cuda/run.h>
#else
#include <hybridizer/cpu/run.h>
#endif

#include <hybridizer/loops.h>
#include <hybridizer/memory.h>

#endif
