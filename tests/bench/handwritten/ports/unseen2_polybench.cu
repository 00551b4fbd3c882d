// unseen2_polybench.cu: the loops of that folder of workloads, with a thread for each parallel iteration.
#include "unseen2.cuh"

namespace {

__global__ void add_outer_products(int n, double *a, const double *u1, const double *v1, const double *u2,
                                   const double *v2) {
  const int i = global_x();
  if (i >= n) return;
  for (int j = 0; j < n; j++) a[i * n + j] += u1[i] * v1[j] + u2[i] * v2[j];
}

__global__ void add_columns(int n, const double *a, const double *y, const double *z, double *x) {
  const int i = global_x();
  if (i >= n) return;
  for (int j = 0; j < n; j++) x[i] += gemver_beta * a[j * n + i] * y[j];
  x[i] += z[i];
}

__global__ void add_rows(int n, const double *a, const double *x, double *w) {
  const int i = global_x();
  if (i >= n) return;
  double sum = 0;
  for (int j = 0; j < n; j++) sum += a[i * n + j] * x[j];
  w[i] += gemver_alpha * sum;
}

__global__ void update_triangle(int n, int m, const float *a, const float *b, float *c) {
  const int j = global_x(), i = global_y();
  if (i >= n || j > i) return;
  float sum = 0;
  for (int k = 0; k < m; k++) sum += a[j * m + k] * b[i * m + k] + b[j * m + k] * a[i * m + k];
  c[i * n + j] = syr2k_beta * c[i * n + j] + syr2k_alpha * sum;
}

__global__ void multiply_by_triangle(int rows, int columns, const float *a, float *b) {
  const int j = global_x();
  if (j >= columns) return;
  for (int i = 0; i < rows; i++) {
    float sum = b[i * columns + j];
    for (int k = i + 1; k < rows; k++) sum += a[k * rows + i] * b[k * columns + j];
    b[i * columns + j] = trmm_alpha * sum;
  }
}

__global__ void sweep(int n, double along, double across, Lines from, Lines to, Lines p, Lines q) {
  const int i = 1 + global_x();
  if (i >= n - 1) return;
  p(i, 0) = 0;
  q(i, 0) = to(i, 0) = to(i, n - 1) = 1;
  for (int j = 1; j < n - 1; j++) {
    const double pivot = along * p(i, j - 1) + (1 - 2 * along);
    p(i, j) = -along / pivot;
    q(i, j) =
        ((1 + 2 * across) * from(i, j) - across * (from(i - 1, j) + from(i + 1, j)) - along * q(i, j - 1)) / pivot;
  }
  for (int j = n - 2; j >= 1; j--) to(i, j) = p(i, j) * to(i, j + 1) + q(i, j);
}

__global__ void normalise_column(int rows, int columns, int k, const double *a, double *q, double *r) {
  double squares = 0;
  for (int i = 0; i < rows; i++) squares += a[i * columns + k] * a[i * columns + k];
  r[k * columns + k] = sqrt(squares);
  for (int i = 0; i < rows; i++) q[i * columns + k] = a[i * columns + k] / r[k * columns + k];
}

__global__ void project_out(int rows, int columns, int k, double *a, const double *q, double *r) {
  const int j = k + 1 + global_x();
  if (j >= columns) return;
  double projection = 0;
  for (int i = 0; i < rows; i++) projection += q[i * columns + k] * a[i * columns + j];
  r[k * columns + j] = projection;
  for (int i = 0; i < rows; i++) a[i * columns + j] -= q[i * columns + k] * projection;
}

__global__ void fold(int n, int distance, const unsigned char *bases, int *table) {
  const int i = global_x(), j = i + distance;
  if (j >= n) return;
  int best = distance > 1 ? table[(i + 1) * n + j - 1] + (bases[i] + bases[j] == 3) : 0;
  for (int k = i; k < j; k++) best = max(best, table[i * n + k] + table[(k + 1) * n + j]);
  table[i * n + j] = best;
}

} // namespace

extern "C" int gemver(Call call) {
  const int n = call.size;
  launch(add_outer_products, each_row(n), call, n, call[0], call[1], call[2], call[3], call[4]);
  launch(add_columns, each_row(n), call, n, call[0], call[5], call[6], call[7]);
  return launch(add_rows, each_row(n), call, n, call[0], call[7], call[8]);
}

extern "C" int syr2k(Call call) {
  const int n = call.size;
  return launch(update_triangle, each_point(n, n), call, n, call.numbers[1], call[0], call[1], call[2]);
}

extern "C" int trmm(Call call) {
  const int columns = call.numbers[1];
  return launch(multiply_by_triangle, each_row(columns), call, call.size, columns, call[0], call[1]);
}

extern "C" int alternating_directions(Call call) {
  const int n = call.size, steps = call.numbers[0];
  const double a = column_weight(n, steps);
  const auto rows = [&](int array) { return Lines{call[array], n, 1}; };
  const auto columns = [&](int array) { return Lines{call[array], 1, n}; };
  int status = cudaSuccess;
  for (int t = 0; t < steps; t++) {
    launch(sweep, each_row(n - 2), call, n, a, a / 2, columns(0), columns(1), rows(2), rows(3));
    status = launch(sweep, each_row(n - 2), call, n, a / 2, a, rows(1), rows(0), rows(2), rows(3));
  }
  return status;
}

extern "C" int gram_schmidt(Call call) {
  const int rows = call.numbers[0], columns = call.numbers[1];
  int status = cudaSuccess;
  for (int k = 0; k < columns; k++) {
    status = launch(normalise_column, each(1, 1), call, rows, columns, k, call[0], call[1], call[2]);
    if (k + 1 < columns)
      launch(project_out, each_row(columns - k - 1), call, rows, columns, k, call[0], call[1], call[2]);
  }
  return status;
}

extern "C" int nussinov(Call call) {
  const int n = call.size;
  int status = cudaSuccess;
  for (int distance = 1; distance < n; distance++)
    status = launch(fold, each_row(n - distance), call, n, distance, call[0], call[1]);
  return status;
}
