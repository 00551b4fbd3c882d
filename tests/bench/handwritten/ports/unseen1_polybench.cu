// unseen1_polybench.cu: the loops of that folder of workloads, with a thread for each parallel iteration.
#include "launch.cuh"

namespace {

__global__ void multiply_rows(int rows, int columns, const float *a, const float *x, float *ax) {
  const int i = global_x();
  if (i >= rows) return;
  ax[i] = 0;
  for (int j = 0; j < columns; j++) ax[i] += a[i * columns + j] * x[j];
}

__global__ void multiply_columns(int rows, int columns, const float *a, const float *ax, float *y) {
  const int j = global_x();
  if (j >= columns) return;
  float sum = 0;
  for (int i = 0; i < rows; i++) sum += a[i * columns + j] * ax[i];
  y[j] = sum;
}

__global__ void find_means(int count, int features, const double *samples, double *means) {
  const int j = global_x();
  if (j >= features) return;
  double sum = 0;
  for (int k = 0; k < count; k++) sum += samples[k * features + j];
  means[j] = sum / count;
}

__global__ void centre(int count, int features, double *samples, const double *means) {
  const int k = global_x();
  if (k >= count) return;
  for (int j = 0; j < features; j++) samples[k * features + j] -= means[j];
}

__global__ void covary(int count, int features, const double *samples, double *result) {
  const int i = global_x();
  for (int j = i; j < features; j++) {
    double sum = 0;
    for (int k = 0; k < count; k++) sum += samples[k * features + i] * samples[k * features + j];
    result[i * features + j] = result[j * features + i] = sum / (count - 1);
  }
}

__global__ void transform(int planes, int rows, int length, float *tensor, const float *basis, float *sums) {
  const int q = global_x(), r = global_y(), start = (r * rows + q) * length;
  if (q >= rows || r >= planes) return;
  for (int p = 0; p < length; p++) {
    float sum = 0;
    for (int s = 0; s < length; s++) sum += tensor[start + s] * basis[s * length + p];
    sums[start + p] = sum;
  }
  for (int p = 0; p < length; p++) tensor[start + p] = sums[start + p];
}

__global__ void set_source(int columns, float *ey, const float *source, int t) {
  const float value = source[t];
  for (int j = 0; j < columns; j++) ey[j] = value;
}

__global__ void step_ey(int rows, int columns, float *ey, const float *hz) {
  const int i = 1 + global_x();
  if (i >= rows) return;
  for (int k = i * columns; k < (i + 1) * columns; k++) ey[k] -= 0.5f * (hz[k] - hz[k - columns]);
}

__global__ void step_ex(int rows, int columns, float *ex, const float *hz) {
  const int i = global_x();
  if (i >= rows) return;
  for (int k = i * columns + 1; k < (i + 1) * columns; k++) ex[k] -= 0.5f * (hz[k] - hz[k - 1]);
}

__global__ void step_hz(int rows, int columns, const float *ex, const float *ey, float *hz) {
  const int i = global_x();
  if (i >= rows - 1) return;
  for (int k = i * columns; k < (i + 1) * columns - 1; k++)
    hz[k] -= 0.7f * (ex[k + 1] - ex[k] + ey[k + columns] - ey[k]);
}

__global__ void relax_rows(int n, int k, int *distances) {
  const int i = global_x();
  if (i >= n) return;
  int *row = distances + i * n;
  const int to_middle = row[k];
  for (int j = 0; j < n; j++) {
    const int through = to_middle + distances[k * n + j];
    if (through < row[j]) row[j] = through;
  }
}

__global__ void copy_rows(int n, const double *a, double *lu) {
  const int i = global_x();
  if (i >= n) return;
  for (int j = 0; j < n; j++) lu[i * n + j] = a[i * n + j];
}

__global__ void eliminate(int n, int pivot, double *m) {
  const int i = pivot + 1 + global_x();
  if (i >= n) return;
  const double factor = m[i * n + pivot] / m[pivot * n + pivot];
  m[i * n + pivot] = factor;
  for (int j = pivot + 1; j < n; j++) m[i * n + j] -= factor * m[pivot * n + j];
}

} // namespace

extern "C" int atax(Call call) {
  const int rows = call.numbers[0], columns = call.numbers[1];
  launch(multiply_rows, each_row(rows), call, rows, columns, call[0], call[1], call[2]);
  return launch(multiply_columns, each_row(columns), call, rows, columns, call[0], call[2], call[3]);
}

extern "C" int covariance(Call call) {
  const int count = call.numbers[0], features = call.size;
  launch(find_means, each_row(features), call, count, features, call[0], call[1]);
  launch(centre, each_row(count), call, count, features, call[0], call[1]);
  return launch(covary, each_row(features), call, count, features, call[0], call[2]);
}

extern "C" int doitgen(Call call) {
  const int planes = call.numbers[0], rows = call.numbers[1];
  return launch(transform, each_point(rows, planes), call, planes, rows, call.size, call[0], call[1], call[2]);
}

extern "C" int fdtd(Call call) {
  const int rows = call.numbers[0], columns = call.numbers[1];
  int status = cudaSuccess;
  for (int t = 0; t < call.numbers[2]; t++) {
    launch(set_source, each(1, 1), call, columns, call[1], call[3], t);
    launch(step_ey, each_row(rows), call, rows, columns, call[1], call[2]);
    launch(step_ex, each_row(rows), call, rows, columns, call[0], call[2]);
    status = launch(step_hz, each_row(rows), call, rows, columns, call[0], call[1], call[2]);
  }
  return status;
}

extern "C" int floyd_warshall(Call call) {
  int status = cudaSuccess;
  for (int k = 0; k < call.size; k++) status = launch(relax_rows, each_row(call.size), call, call.size, k, call[0]);
  return status;
}

extern "C" int lu_factors(Call call) {
  const int n = call.size;
  int status = launch(copy_rows, each_row(n), call, n, call[0], call[1]);
  for (int k = 0; k < n - 1; k++) status = launch(eliminate, each_row(n - 1 - k), call, n, k, call[1]);
  return status;
}
