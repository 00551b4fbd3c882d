// fault.h: what the programs here share. Each has a kernel in two forms: as anyone would write it, and mended.
#ifndef HYBRIDIZER_TESTS_FAULT_H
#define HYBRIDIZER_TESTS_FAULT_H

#include <hybridizer/cuda/workarounds.h>

#include <stdio.h>
#include <stdlib.h>
#include <vector>

static __device__ int faults;

static __device__ __noinline__ void count_fault() {
  atomicAdd(&faults, 1);
}

// Ends the thread, as a failed check in a kernel does.
[[noreturn]] __device__ __forceinline__ void fail() {
  count_fault();
  asm volatile("exit;" ::: "memory");
  __builtin_unreachable();
}

// A copy of some numbers on the GPU, for the life of the program.
template <class T> T *upload(const std::vector<T> &numbers) {
  T *copy = nullptr;
  if (cudaMalloc(&copy, numbers.size() * sizeof(T)) != cudaSuccess ||
      cudaMemcpy(copy, numbers.data(), numbers.size() * sizeof(T), cudaMemcpyHostToDevice) != cudaSuccess) {
    fprintf(stderr, "cannot use the GPU: %s\n", cudaGetErrorString(cudaGetLastError()));
    exit(EXIT_FAILURE);
  }
  return copy;
}

// False too if the last kernel failed.
template <class T> bool holds(const T *copy, const std::vector<T> &wanted) {
  std::vector<T> found(wanted.size());
  return cudaGetLastError() == cudaSuccess &&
         cudaMemcpy(found.data(), copy, found.size() * sizeof(T), cudaMemcpyDeviceToHost) == cudaSuccess &&
         found == wanted;
}

// The exit status. The mended form must be right everywhere. The plain one must be wrong with CUDA 13.0 on compute
// capability 9.0, where each fault was seen, or the program no longer shows anything.
inline int judge(bool (*is_plain_right)(), bool (*is_mended_right)()) {
  int capability = 0;
  cudaDeviceGetAttribute(&capability, cudaDevAttrComputeCapabilityMajor, 0);
  // The plain form may spoil the context.
  const bool mended = is_mended_right(), plain = is_plain_right();
  printf("CUDA %d.%d, compute capability %d.x: plain %s, mended %s\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__,
         capability, plain ? "right" : "wrong", mended ? "right" : "wrong");
  const bool must_show = hyb::nvcc::release == 1300 && capability == 9;
  return mended && !(plain && must_show) ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
