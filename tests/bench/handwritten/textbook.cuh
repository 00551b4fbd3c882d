// textbook.cuh: the grid-stride loop and its usual shape.
#ifndef BENCH_TEXTBOOK_CUH
#define BENCH_TEXTBOOK_CUH

#include "launch.cuh"

constexpr int threads = 128;

inline int textbook_blocks() {
  return 16 * multiprocessors();
}

template <class T> __global__ void add(int count, T *__restrict__ a, const T *__restrict__ b) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) a[i] += b[i];
}

#endif
