// textbook.cuh: the grid-stride loop and its usual shape.
#ifndef BENCH_TEXTBOOK_CUH
#define BENCH_TEXTBOOK_CUH

#include "call.h"

constexpr int threads = 128;

inline int textbook_blocks() {
  static const int blocks = [] {
    int multiprocessors = 0;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    return 16 * multiprocessors;
  }();
  return blocks;
}

inline int blocks_for(int count, int per_block) {
  return (count + per_block - 1) / per_block;
}

template <class T> __global__ void add(int count, T *__restrict__ a, const T *__restrict__ b) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) a[i] += b[i];
}

#endif
