// dense.cu: the loops of workloads/dense as they stand, with a thread for each parallel iteration.
#include "launch.cuh"

#include <cmath>
#include <cuda_fp16.h>

namespace {

template <class T> __device__ void multiply_at(int row, int column, int n, const T *a, const T *b, float *c) {
  float sum = 0;
  for (int k = 0; k < n; k++) sum += float(a[row * n + k]) * float(b[k * n + column]);
  c[row * n + column] = sum;
}

__global__ void multiply_rows(int n, const float *a, const float *b, float *c) {
  const int row = global_x();
  if (row >= n) return;
  for (int column = 0; column < n; column++) multiply_at(row, column, n, a, b, c);
}

template <class T> __global__ void multiply_elements(int n, const T *a, const T *b, float *c) {
  const int column = global_x(), row = global_y();
  if (column < n && row < n) multiply_at(row, column, n, a, b, c);
}

__global__ void multiply_vector(int rows, int columns, const float *matrix, const float *vector, float *product) {
  const int row = global_x();
  if (row >= rows) return;
  float sum = 0;
  for (int column = 0; column < columns; column++) sum += matrix[row * columns + column] * vector[column];
  product[row] = sum;
}

__global__ void transpose_elements(int n, const float *matrix, float *transposed) {
  const int x = global_x(), y = global_y();
  if (x < n && y < n) transposed[x * n + y] = matrix[y * n + x];
}

__global__ void softmax_rows(int rows, int columns, const float *x, float *y) {
  const int row = global_x();
  if (row >= rows) return;
  float largest = -INFINITY, sum = 0;
  for (int c = 0; c < columns; c++) largest = fmaxf(largest, x[row * columns + c]);
  for (int c = 0; c < columns; c++) {
    const float power = expf(x[row * columns + c] - largest);
    y[row * columns + c] = power;
    sum += power;
  }
  for (int c = 0; c < columns; c++) y[row * columns + c] /= sum;
}

__global__ void normalise_rows(int rows, int columns, const float *x, float *y, const float *gain, const float *bias) {
  const int row = global_x();
  if (row >= rows) return;
  const float *values = x + row * columns;
  float mean = 0, squares = 0;
  for (int c = 0; c < columns; c++) mean += values[c];
  mean /= columns;
  for (int c = 0; c < columns; c++) squares += (values[c] - mean) * (values[c] - mean);
  const float scale = 1 / sqrtf(squares / columns + 1e-5f);
  for (int c = 0; c < columns; c++) y[row * columns + c] = (values[c] - mean) * scale * gain[c] + bias[c];
}

__global__ void sum_rows(int rows, int columns, const float *x, float *sums) {
  const int row = global_x();
  if (row >= rows) return;
  float sum = 0;
  for (int c = 0; c < columns; c++) sum += x[row * columns + c];
  sums[row] = sum;
}

__global__ void find_largest(int rows, int columns, const float *x, int *positions) {
  const int row = global_x();
  if (row >= rows) return;
  int position = 0;
  float largest = -INFINITY;
  for (int c = 0; c < columns; c++) {
    if (x[row * columns + c] > largest) {
      largest = x[row * columns + c];
      position = c;
    }
  }
  positions[row] = position;
}

template <class Kernel, class... Arrays> int launch_rows(Kernel kernel, const Call &call, Arrays... arrays) {
  return launch(kernel, each_row(call.numbers[0]), call, call.numbers[0], call.numbers[1], arrays...);
}

} // namespace

extern "C" int gemm_rows(Call call) {
  return launch(multiply_rows, each_row(call.size), call, call.size, call[0], call[1], call[2]);
}

extern "C" int gemm_2d(Call call) {
  return launch(multiply_elements<float>, each_point(call.size, call.size), call, call.size, call[0], call[1], call[2]);
}

extern "C" int gemm_half(Call call) {
  return launch(multiply_elements<half>, each_point(call.size, call.size), call, call.size, call[0], call[1], call[2]);
}

extern "C" int gemv(Call call) {
  return launch_rows(multiply_vector, call, call[0], call[1], call[2]);
}

extern "C" int transpose(Call call) {
  return launch(transpose_elements, each_point(call.size, call.size), call, call.size, call[0], call[1]);
}

extern "C" int softmax(Call call) {
  return launch_rows(softmax_rows, call, call[0], call[1]);
}

extern "C" int layer_norm(Call call) {
  return launch_rows(normalise_rows, call, call[0], call[1], call[2], call[3]);
}

extern "C" int row_sum(Call call) {
  return launch_rows(sum_rows, call, call[0], call[1]);
}

extern "C" int arg_max(Call call) {
  return launch_rows(find_largest, call, call[0], call[1]);
}
