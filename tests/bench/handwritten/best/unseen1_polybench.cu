// unseen1_polybench.cu: fused and blocked forms of that folder of workloads.
#include "launch.cuh"

#include <utility>

namespace {

constexpr int row_threads = 512, per_thread = 13;

// A row stays in registers between its two uses, so the matrix is read once.
__global__ void __launch_bounds__(row_threads, 2)
    multiply_twice(int rows, int columns, const float *__restrict__ a, const float *__restrict__ x, float *y) {
  float sums[per_thread] = {};
  for (int i = blockIdx.x; i < rows; i += gridDim.x) {
    float row[per_thread], product = 0;
#pragma unroll
    for (int k = 0, j = threadIdx.x; k < per_thread; k++, j += row_threads)
      row[k] = j < columns ? a[i * columns + j] : 0;
#pragma unroll
    for (int k = 0, j = threadIdx.x; k < per_thread; k++, j += row_threads) product += j < columns ? row[k] * x[j] : 0;
    product = across_block<row_threads>(product, Plus());
#pragma unroll
    for (int k = 0; k < per_thread; k++) sums[k] += row[k] * product;
  }
#pragma unroll
  for (int k = 0, j = threadIdx.x; k < per_thread; k++, j += row_threads)
    if (j < columns) atomicAdd(y + j, sums[k]);
}

struct Fields {
  float *ex, *ey, *hz;
};

// A whole step at once: each thread also computes the two electric values of its neighbours that it needs.
__global__ void step_fields(int rows, int columns, Fields from, Fields to, const float *source, int t) {
  const int j = global_x(), i = global_y(), k = i * columns + j;
  if (i >= rows || j >= columns) return;
  const float hz = from.hz[k];
  const float ey = i == 0 ? source[t] : from.ey[k] - 0.5f * (hz - from.hz[k - columns]);
  const float ex = j == 0 ? from.ex[k] : from.ex[k] - 0.5f * (hz - from.hz[k - 1]);
  float curl = 0;
  if (i < rows - 1 && j < columns - 1)
    curl = from.ex[k + 1] - 0.5f * (from.hz[k + 1] - hz) - ex + from.ey[k + columns] -
           0.5f * (from.hz[k + columns] - hz) - ey;
  to.ex[k] = ex;
  to.ey[k] = ey;
  to.hz[k] = hz - 0.7f * curl;
}

// The blocked algorithms have a thread for each element of a tile.
constexpr int tile = 32, tile_threads = tile * tile;

Shape tiles(int across, int down) {
  return {dim3(across, down), dim3(tile, tile)};
}

template <class T> struct Tiled {
  T *values;
  int n;
  T padding;

  __device__ T load(int down, int across) const {
    const int i = down * tile + threadIdx.y, j = across * tile + threadIdx.x;
    return i < n && j < n ? values[i * n + j] : padding;
  }

  __device__ void store(int down, int across, T value) const {
    const int i = down * tile + threadIdx.y, j = across * tile + threadIdx.x;
    if (i < n && j < n) values[i * n + j] = value;
  }
};

// A step leaves the row and the column that it reads as they are, so one barrier is enough.
__global__ void __launch_bounds__(tile_threads) close_pivot(Tiled<int> paths, int round) {
  __shared__ int pivot[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  int own = pivot[y][x] = paths.load(round, round);
  for (int k = 0; k < tile; k++) {
    __syncthreads();
    const int through = pivot[y][k] + pivot[k][x];
    if (through < own) pivot[y][x] = own = through;
  }
  paths.store(round, round, own);
}

__device__ void relax_tile(Tiled<int> paths, int round, int down, int across) {
  __shared__ int to_middle[tile][tile], onward[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  to_middle[y][x] = paths.load(down, round);
  onward[y][x] = paths.load(round, across);
  int own = paths.load(down, across);
  __syncthreads();
#pragma unroll
  for (int k = 0; k < tile; k++) own = min(own, to_middle[y][k] + onward[k][x]);
  paths.store(down, across, own);
}

// Since the pivot is closed, one product with it finishes a tile of its row or column.
__global__ void __launch_bounds__(tile_threads) relax_cross(Tiled<int> paths, int round) {
  const int other = blockIdx.x;
  if (other != round) relax_tile(paths, round, blockIdx.y ? other : round, blockIdx.y ? round : other);
}

__global__ void __launch_bounds__(tile_threads) relax_rest(Tiled<int> paths, int round) {
  if (blockIdx.x != round && blockIdx.y != round) relax_tile(paths, round, blockIdx.y, blockIdx.x);
}

__global__ void __launch_bounds__(tile_threads) factor_pivot(Tiled<double> m, int round) {
  __shared__ double pivot[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y, count = min(tile, m.n - round * tile);
  double own = m.load(round, round);
  for (int k = 0; k < count; k++) {
    if (y == k) pivot[k][x] = own;
    __syncthreads();
    if (y <= k) continue;
    const double factor = __shfl_sync(all_lanes, own, k) / pivot[k][k];
    if (x >= k) own = x == k ? factor : own - factor * pivot[k][x];
  }
  m.store(round, round, own);
}

// A warp solves for a row of a tile under the pivot, or for a column of one beside it.
__global__ void __launch_bounds__(tile_threads) solve_cross(Tiled<double> m, int round) {
  __shared__ double pivot[tile][tile + 1], part[tile][tile + 1];
  const int x = threadIdx.x, y = threadIdx.y, other = round + 1 + blockIdx.x;
  const bool is_under = blockIdx.y;
  const int down = is_under ? other : round, across = is_under ? round : other;
  pivot[y][x] = m.load(round, round);
  part[y][x] = m.load(down, across);
  __syncthreads();
  double &place = is_under ? part[y][x] : part[x][y];
  const double scale = is_under ? 1 / pivot[x][x] : 1;
  double own = place;
#pragma unroll
  for (int k = 0; k < tile; k++) {
    const double solved = __shfl_sync(all_lanes, own * scale, k);
    if (x > k) own -= solved * (is_under ? pivot[k][x] : pivot[x][k]);
  }
  place = own * scale;
  __syncthreads();
  m.store(down, across, part[y][x]);
}

__global__ void __launch_bounds__(tile_threads) update_rest(Tiled<double> m, int round) {
  __shared__ double lower[tile][tile], upper[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y, down = round + 1 + blockIdx.y, across = round + 1 + blockIdx.x;
  lower[y][x] = m.load(down, round);
  upper[y][x] = m.load(round, across);
  double own = m.load(down, across);
  __syncthreads();
#pragma unroll
  for (int k = 0; k < tile; k++) own -= lower[y][k] * upper[k][x];
  m.store(down, across, own);
}

} // namespace

extern "C" int atax_tuned(Call call) {
  const int rows = call.numbers[0], columns = call.numbers[1];
  if (columns > row_threads * per_thread) return cudaErrorNotSupported;
  cudaMemsetAsync(call[3].value, 0, columns * sizeof(float), call.stream);
  const Shape shape = {dim3(2 * multiprocessors()), dim3(row_threads)};
  return launch(multiply_twice, shape, call, rows, columns, call[0], call[1], call[3]);
}

extern "C" int fdtd_tuned(Call call) {
  const int rows = call.numbers[0], columns = call.numbers[1], steps = call.numbers[2], cells = rows * columns;
  if (steps % 2 != 0) return cudaErrorNotSupported;
  return replay<float>(call, 3 * cells, [&](float *spare) {
    Fields from = {call[0], call[1], call[2]}, to = {spare, spare + cells, spare + 2 * cells};
    for (int t = 0; t < steps; t++, std::swap(from, to))
      launch(step_fields, each_point(columns, rows), call, rows, columns, from, to, call[3], t);
  });
}

extern "C" int floyd_warshall_tuned(Call call) {
  const Tiled<int> paths = {call[0], call.size, 1 << 29};
  const int count = blocks_for(call.size, tile);
  return replay(call, [&] {
    for (int round = 0; round < count; round++) {
      launch(close_pivot, tiles(1, 1), call, paths, round);
      launch(relax_cross, tiles(count, 2), call, paths, round);
      launch(relax_rest, tiles(count, count), call, paths, round);
    }
  });
}

extern "C" int lu_factors_tuned(Call call) {
  const Tiled<double> m = {call[1], call.size, 0};
  return replay(call, [&] {
    copy(m.values, call[0], m.n * m.n, call);
    for (int round = 0, rest = blocks_for(m.n, tile) - 1; rest >= 0; round++, rest--) {
      launch(factor_pivot, tiles(1, 1), call, m, round);
      if (rest == 0) break;
      launch(solve_cross, tiles(rest, 2), call, m, round);
      launch(update_rest, tiles(rest, rest), call, m, round);
    }
  });
}
