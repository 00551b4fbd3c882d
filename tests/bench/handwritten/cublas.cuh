// cublas.cuh: for the rivals from cuBLAS, without TF32. Its matrices are by columns, so it sees ours transposed.
#ifndef BENCH_CUBLAS_CUH
#define BENCH_CUBLAS_CUH

#include "launch.cuh"

#include <cublas_v2.h>

const float one = 1, zero = 0;

// All calls are on one stream.
inline cublasHandle_t handle(const Call &call) {
  static const cublasHandle_t shared = [&] {
    cublasHandle_t made = nullptr;
    cublasCreate(&made);
    cublasSetStream(made, call.stream);
    return made;
  }();
  return shared;
}

inline int result(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}

#endif
