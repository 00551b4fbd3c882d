// unseen2_polybench.cu: fused and cooperative forms of that folder of workloads.
#include "unseen2.cuh"

namespace {

constexpr int band = 32;

// The update and the product with the transpose, in one pass over a band of rows.
__global__ void update_and_add(int n, double *__restrict__ a, const double *__restrict__ u1, const double *v1,
                               const double *__restrict__ u2, const double *v2, const double *__restrict__ y,
                               const double *z, double *x) {
  const int j = global_x(), first = blockIdx.y * band, end = min(first + band, n);
  if (j >= n) return;
  const double own1 = v1[j], own2 = v2[j];
  double sum = 0;
#pragma unroll 8
  for (int i = first; i < end; i++) sum += (a[i * n + j] += u1[i] * own1 + u2[i] * own2) * y[i];
  atomicAdd(x + j, gemver_beta * sum + (first == 0 ? z[j] : 0));
}

// From the last row, which is still in L2.
__global__ void add_row_by_block(int n, const double *__restrict__ a, const double *__restrict__ x, double *w) {
  const int i = n - 1 - blockIdx.x;
  double sum = 0;
#pragma unroll 4
  for (int j = threadIdx.x; j < n; j += block_threads) sum += a[i * n + j] * x[j];
  sum = across_block<block_threads>(sum, Plus());
  if (threadIdx.x == 0) w[i] += gemver_alpha * sum;
}

constexpr int line_threads = warp_lanes * warp_lanes;

// A step of a recurrence multiplies by x and adds y. Gives each lane the steps up to its own, as one.
__device__ double2 compose_in_warp(double2 step) {
#pragma unroll
  for (int distance = 1; distance < warp_lanes; distance *= 2) {
    const double x = __shfl_up_sync(all_lanes, step.x, distance), y = __shfl_up_sync(all_lanes, step.y, distance);
    if (threadIdx.x % warp_lanes >= distance) step = {step.x * x, step.x * y + step.y};
  }
  return step;
}

// The value after this thread's step, starting from zero. Two calls need a barrier between them.
__device__ double recur_in_block(double2 step) {
  __shared__ double2 totals[warp_lanes];
  const int warp = threadIdx.x / warp_lanes;
  step = compose_in_warp(step);
  if (threadIdx.x % warp_lanes == warp_lanes - 1) totals[warp] = step;
  __syncthreads();
  if (warp == 0) totals[threadIdx.x] = compose_in_warp(totals[threadIdx.x]);
  __syncthreads();
  return warp == 0 ? step.y : step.x * totals[warp - 1].y + step.y;
}

// The pivots are the same for all lines, and have a closed form.
__global__ void invert_pivots(double along, double *inverses) {
  const int j = 1 + threadIdx.x;
  const double root = (1 - 2 * along + sqrt(1 - 4 * along)) / 2, ratio = along * along / (root * root);
  inverses[threadIdx.x] = (1 - pow(ratio, j)) / (root * (1 - pow(ratio, j + 1)));
}

// A block for each line. Both halves of Thomas's algorithm are scans.
__global__ void __launch_bounds__(line_threads, 2)
    sweep_by_scans(int n, double along, double across, const double *inverses, Lines from, Lines to) {
  __shared__ double2 backward[line_threads];
  const int i = 1 + blockIdx.x, j = threadIdx.x, mirrored = n - 1 - j;
  double2 step = {0, 1};
  if (j > 0 && j < n - 1) {
    const double known = (1 + 2 * across) * from(i, j) - across * (from(i - 1, j) + from(i + 1, j));
    step = {-along * inverses[j - 1], known * inverses[j - 1]};
  }
  backward[j] = {step.x, recur_in_block(step)};
  __syncthreads();
  const double solution = recur_in_block(backward[max(mirrored, 0)]);
  if (mirrored >= 0) to(i, mirrored) = solution;
}

constexpr int most_rows = 320;

// A block for each column from k on, and a thread for each row. Each block finds the norm of column k for itself.
__global__ void orthogonalise(int rows, int columns, int k, double *a, double *q, double *r) {
  const int i = threadIdx.x, j = k + blockIdx.x;
  const double pivot = i < rows ? a[i * columns + k] : 0, own = i < rows ? a[i * columns + j] : 0;
  const double norm = sqrt(across_block<most_rows>(pivot * pivot, Plus()));
  const double unit = pivot / norm, projection = across_block<most_rows>(unit * own, Plus());
  if (i == 0) r[k * columns + j] = projection;
  if (i >= rows) return;
  if (j == k)
    q[i * columns + k] = unit;
  else
    a[i * columns + j] = own - unit * projection;
}

constexpr int fold_threads = 128;

// A block for each cell. With a transposed copy of the table, it reads two rows.
__global__ void fold_by_blocks(int n, int distance, const unsigned char *bases, int *table, int *transposed) {
  const int i = blockIdx.x, j = i + distance;
  int best = distance > 1 ? table[(i + 1) * n + j - 1] + (bases[i] + bases[j] == 3) : 0;
#pragma unroll 4
  for (int k = i + threadIdx.x; k < j; k += fold_threads)
    best = max(best, table[i * n + k] + transposed[j * n + k + 1]);
  best = across_block<fold_threads>(best, [](int a, int b) { return max(a, b); });
  if (threadIdx.x == 0) table[i * n + j] = transposed[j * n + i] = best;
}

} // namespace

extern "C" int gemver_tuned(Call call) {
  const int n = call.size;
  const Shape bands = {dim3(blocks_for(n, block_threads), blocks_for(n, band)), dim3(block_threads)};
  launch(update_and_add, bands, call, n, call[0], call[1], call[2], call[3], call[4], call[5], call[6], call[7]);
  return launch(add_row_by_block, each(n * block_threads), call, n, call[0], call[7], call[8]);
}

// Between steps the grid is kept transposed, so that every sweep but the first reads along rows.
extern "C" int alternating_directions_tuned(Call call) {
  const int n = call.size, steps = call.numbers[0];
  if (n > line_threads) return cudaErrorNotSupported;
  const double a = column_weight(n, steps);
  const auto rows = [&](int array) { return Lines{call[array], n, 1}; };
  const auto columns = [&](int array) { return Lines{call[array], 1, n}; };
  const Shape lines = {dim3(n - 2), dim3(line_threads)};
  return replay<double>(call, 2 * n, [&](double *inverses) {
    launch(invert_pivots, each(n, n), call, a, inverses);
    launch(invert_pivots, each(n, n), call, a / 2, inverses + n);
    for (int t = 0; t < steps; t++) {
      launch(sweep_by_scans, lines, call, n, a, a / 2, inverses, t == 0 ? columns(0) : rows(2), columns(1));
      launch(sweep_by_scans, lines, call, n, a / 2, a, inverses + n, rows(1), t == steps - 1 ? rows(0) : columns(2));
    }
  });
}

extern "C" int gram_schmidt_tuned(Call call) {
  const int rows = call.numbers[0], columns = call.numbers[1];
  if (rows > most_rows) return cudaErrorNotSupported;
  return replay(call, [&] {
    for (int k = 0; k < columns; k++)
      launch(orthogonalise, {dim3(columns - k), dim3(most_rows)}, call, rows, columns, k, call[0], call[1], call[2]);
  });
}

extern "C" int nussinov_tuned(Call call) {
  const int n = call.size;
  return replay<int>(call, n * n, [&](int *transposed) {
    for (int distance = 1; distance < n; distance++)
      launch(fold_by_blocks, {dim3(n - distance), dim3(fold_threads)}, call, n, distance, call[0], call[1], transposed);
  });
}
