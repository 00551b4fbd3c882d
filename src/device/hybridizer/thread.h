// thread.h: how a kernel's body is run, the same text on every flavor. cuda/ and cpu/ each give, in namespace hyb:
//
//   Thread, thread_index, block_index, block_size, grid_size, sync_threads, memory_fence, fault, check_stack
//   sync_warp, shuffle, ballot, active_lanes, sync_grid
//   parallel_for, parallel_for_2d    the loop of a Flat kernel
//   staged_for, staged_for_2d        the loops of a Staged kernel, by number; captures must not point to the caller's
//   locals
//
// The rest is shared: memory.h (statics, shared memory, heap, output), loops.h (grid_for, grid_for_2d), half.h and
// intrinsics.h. On the CPU, cuda_names.h supplies what users' intrinsics expect of nvcc.
#ifndef HYBRIDIZER_THREAD_H
#define HYBRIDIZER_THREAD_H

#ifdef __CUDACC__
#include <hybridizer/cuda/run.h>
#else
#include <hybridizer/cpu/cuda_names.h>
#include <hybridizer/cpu/run.h>
#endif

#include <hybridizer/half.h>
#include <hybridizer/intrinsics.h>
#include <hybridizer/loops.h>
#include <hybridizer/memory.h>

#endif
