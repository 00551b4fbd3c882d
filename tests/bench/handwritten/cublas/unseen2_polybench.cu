// unseen2_polybench.cu: the products of that folder of workloads, by their own routines and by the general one.
#include "cublas.cuh"
#include "unseen2.cuh"

namespace {

__global__ void add_with_transpose(int n, const float *product, float *c) {
  const int j = global_x(), i = global_y();
  if (i < n && j <= i) c[i * n + j] = syr2k_beta * c[i * n + j] + product[i * n + j] + product[j * n + i];
}

__global__ void fill_triangle(int n, const float *a, float *full) {
  const int j = global_x(), i = global_y();
  if (i < n && j < n) full[i * n + j] = j < i ? a[i * n + j] : j == i;
}

} // namespace

extern "C" int syr2k_by_cublas(Call call) {
  const int n = call.size, m = call.numbers[1];
  return result(cublasSsyr2k(handle(call), CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_T, n, m, &syr2k_alpha, call[0], m, call[1],
                             m, &syr2k_beta, call[2], n));
}

extern "C" int syr2k_by_gemm(Call call) {
  const int n = call.size, m = call.numbers[1];
  float *product = call.once([&] { return allocate<float>(n * n); });
  cublasSgemm(handle(call), CUBLAS_OP_T, CUBLAS_OP_N, n, n, m, &syr2k_alpha, call[0], m, call[1], m, &zero, product, n);
  return launch(add_with_transpose, each_point(n, n), call, n, product, call[2]);
}

extern "C" int trmm_by_cublas(Call call) {
  const int rows = call.size, columns = call.numbers[1];
  return result(cublasStrmm(handle(call), CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_T, CUBLAS_DIAG_UNIT,
                            columns, rows, &trmm_alpha, call[0], rows, call[1], columns, call[1], columns));
}

extern "C" int trmm_by_gemm(Call call) {
  const int rows = call.size, columns = call.numbers[1];
  float *old = call.once([&] { return allocate<float>(rows * (columns + rows)); }), *full = old + rows * columns;
  copy(old, call[1], rows * columns, call);
  launch(fill_triangle, each_point(rows, rows), call, rows, call[0], full);
  return result(cublasSgemm(handle(call), CUBLAS_OP_N, CUBLAS_OP_T, columns, rows, rows, &trmm_alpha, old, columns,
                            full, rows, &zero, call[1], columns));
}
