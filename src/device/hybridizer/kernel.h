// kernel.h: all that generated code needs, for CUDA and for the CPU.
#ifndef HYBRIDIZER_KERNEL_H
#define HYBRIDIZER_KERNEL_H

// For the CPU's compilers, as for nvcc below. Also, a string's characters run on past the field that holds the first,
// and a check stands ahead of each division by zero. These come first, since GCC goes by the line in a header.
#if !defined(__CUDACC__) && (defined(__GNUC__) || defined(__clang__))
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-value"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Warray-bounds"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif
#endif

#include <hybridizer/thread.h>

#include <hybridizer/arithmetic.h>
#include <hybridizer/atomics.h>
#include <hybridizer/checks.h>
#include <hybridizer/collector.h>
#include <hybridizer/constant_memory.h>
#include <hybridizer/locks.h>
#include <hybridizer/mathematics.h>
#include <hybridizer/polling.h>
#include <hybridizer/primitives.h>
#include <hybridizer/sorting.h>
#include <hybridizer/static_shared.h>
#include <hybridizer/unmanaged.h>
#include <hybridizer/values.h>

#ifdef __CUDACC__
#include <hybridizer/cuda/divisions.h>
#include <hybridizer/cuda/rectangles.h>
#include <hybridizer/cuda/teams.h>
#include <hybridizer/cuda/tensor_tiles.h>
#include <hybridizer/cuda/tickets.h>
#include <hybridizer/cuda/wide.h>
#else
#include <hybridizer/cpu/races.h>
#include <hybridizer/cpu/tiles.h>
#include <hybridizer/cpu/totals.h>
#ifdef _OPENMP
// Users' headers may use OpenMP, which alone would take each of the runtime's workers for thread 0.
#include <omp.h>
#define omp_get_thread_num()                                                                                           \
  (omp_get_level() > 0 ? (omp_get_thread_num)() : hyb::machinery::host_services->current_worker())
#endif
#endif

// For the functions of a header that serves every flavor.
#define HYB_FUNCTION static inline HYB_DEVICE

// Exports a function from a CPU satellite. Users' headers use it too.
#if !defined(DLL_PUBLIC) && defined(_WIN32)
#define DLL_PUBLIC __declspec(dllexport)
#elif !defined(DLL_PUBLIC)
#define DLL_PUBLIC __attribute__((visibility("default")))
#endif

// C# has the same unused parameters, variables and comparisons, and its compiler has already had its say.
#ifdef __CUDACC__
#pragma nv_diag_suppress 39, 68, 174, 177, 186, 514, 550
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wunused-value"
#pragma clang diagnostic ignored "-Wtautological-compare"
#endif

namespace hyb {

HYB_INLINE int64_t milliseconds() {
  return read_clock() / 1000000;
}

HYB_INLINE int32_t cpu_cores() {
#ifdef __CUDACC__
  return 0;
#else
  return machinery::worker_count();
#endif
}

HYB_INLINE int32_t private_hash(int64_t bits) {
  return int32_t(uint64_t(bits) * 0x9E3779B97F4A7C15U >> 33);
}

// A parallel loop inside another one.
template <class Index, class Body> HYB_INLINE void sequential_for(Thread &thread, Index from, Index to, Body body) {
  for (Index index = from; index < to; index++) body(thread, index);
}

template <class Body>
HYB_INLINE void sequential_for_2d(Thread &thread, int32_t from_j, int32_t to_j, int32_t from_i, int32_t to_i,
                                  Body body) {
  for (int32_t j = from_j; j < to_j; j++)
    for (int32_t i = from_i; i < to_i; i++) body(thread, i, j);
}

} // namespace hyb

#endif
