// unseen1_polybench.cu: the products of that folder of workloads.
#include "cublas.cuh"

namespace {

constexpr int strip = 4, slices = 128;

// A block centres a strip of columns that is one sector wide.
__global__ void centre_strips(int count, int features, double *samples) {
  __shared__ double sums[slices][strip];
  const int j = global_x(), x = threadIdx.x, y = threadIdx.y, rows = j < features ? count : 0;
  double sum = 0;
  for (int k = y; k < rows; k += slices) sum += samples[k * features + j];
  sums[y][x] = sum;
  __syncthreads();
  for (int half = slices / 2; half > 0; half /= 2) {
    if (y < half) sums[y][x] += sums[y + half][x];
    __syncthreads();
  }
  const double mean = sums[0][x] / count;
  for (int k = y; k < rows; k += slices) samples[k * features + j] -= mean;
}

} // namespace

extern "C" int atax_by_cublas(Call call) {
  const int rows = call.numbers[0], columns = call.numbers[1];
  cublasSgemv(handle(call), CUBLAS_OP_T, columns, rows, &one, call[0], columns, call[1], 1, &zero, call[2], 1);
  return result(
      cublasSgemv(handle(call), CUBLAS_OP_N, columns, rows, &one, call[0], columns, call[2], 1, &zero, call[3], 1));
}

extern "C" int covariance_by_cublas(Call call) {
  const int count = call.numbers[0], n = call.size;
  const double scale = 1.0 / (count - 1), none = 0;
  launch(centre_strips, {dim3(blocks_for(n, strip)), dim3(strip, slices)}, call, count, n, call[0]);
  return result(cublasDgemm(handle(call), CUBLAS_OP_N, CUBLAS_OP_T, n, n, count, &scale, call[0], n, call[0], n, &none,
                            call[2], n));
}

extern "C" int doitgen_by_cublas(Call call) {
  const int lines = call.numbers[0] * call.numbers[1], n = call.size;
  const cublasStatus_t status =
      cublasSgemm(handle(call), CUBLAS_OP_N, CUBLAS_OP_N, n, lines, n, &one, call[1], n, call[0], n, &zero, call[2], n);
  copy<float>(call[0], call[2], lines * n, call);
  return result(status);
}
