// dense.cu: products and a transposition.
#include "cublas.cuh"

extern "C" int gemm_by_cublas(Call call) {
  const int n = call.size;
  return result(
      cublasSgemm(handle(call), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, call[1], n, call[0], n, &zero, call[2], n));
}

extern "C" int gemm_half_by_cublas(Call call) {
  const int n = call.size;
  return result(cublasGemmEx(handle(call), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, call[1].value, CUDA_R_16F, n,
                             call[0].value, CUDA_R_16F, n, &zero, call[2].value, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                             CUBLAS_GEMM_DEFAULT));
}

extern "C" int gemv_by_cublas(Call call) {
  const int rows = call.numbers[0], columns = call.numbers[1];
  return result(
      cublasSgemv(handle(call), CUBLAS_OP_T, columns, rows, &one, call[0], columns, call[1], 1, &zero, call[2], 1));
}

extern "C" int transpose_by_cublas(Call call) {
  const int n = call.size;
  return result(
      cublasSgeam(handle(call), CUBLAS_OP_T, CUBLAS_OP_N, n, n, &one, call[0], n, &zero, call[1], n, call[1], n));
}

extern "C" int dot_by_cublas(Call call) {
  cublasSetPointerMode(handle(call), CUBLAS_POINTER_MODE_DEVICE);
  const cublasStatus_t status = cublasSdot(handle(call), call.size, call[0], 1, call[1], 1, call[2]);
  cublasSetPointerMode(handle(call), CUBLAS_POINTER_MODE_HOST);
  return result(status);
}
