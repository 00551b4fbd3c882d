// dense.cu: kernels for these very sizes that read each byte once, so that only the memory's bandwidth limits them.
#include "launch.cuh"

namespace {

constexpr int columns = 1024, block_team = 128;

// A row in the registers of a team of threads, which is a warp or a whole block.
template <int Team> struct Row {
  static constexpr int count = columns / Team;
  float values[count];

  __device__ static int index() {
    return global_x() / Team;
  }

  __device__ static int member() {
    return threadIdx.x % Team;
  }

  __device__ static int column_of(int i) {
    return (i / 4 * Team + member()) * 4 + i % 4;
  }

  // The block teams mark their matrix as read once, which leaves L2 to their results.
  __device__ explicit Row(const float *row, bool is_read_once = Team != warp_lanes) {
#pragma unroll
    for (int i = 0; i < count; i += 4) {
      const float4 *place = reinterpret_cast<const float4 *>(row + column_of(i));
      const float4 quad = is_read_once ? __ldcs(place) : __ldg(place);
      values[i] = quad.x, values[i + 1] = quad.y, values[i + 2] = quad.z, values[i + 3] = quad.w;
    }
  }

  __device__ void store(float *row) const {
#pragma unroll
    for (int i = 0; i < count; i += 4)
      *reinterpret_cast<float4 *>(row + column_of(i)) = {values[i], values[i + 1], values[i + 2], values[i + 3]};
  }

  // Calls `action` with each of this thread's values and its place among them.
  template <class Action> __device__ void each(Action action) {
#pragma unroll
    for (int i = 0; i < count; i++) action(values[i], i);
  }

  template <class T, class Combine> __device__ static T across_team(T value, Combine combine) {
    if constexpr (Team == warp_lanes)
      return across_warp(value, combine);
    else
      return across_block<Team>(value, combine);
  }

  template <class Combine> __device__ float reduce(Combine combine) const {
    float result = values[0];
#pragma unroll
    for (int i = 1; i < count; i++) result = combine(result, values[i]);
    return across_team(result, combine);
  }

  __device__ float largest() const {
    return reduce([](float a, float b) { return fmaxf(a, b); });
  }
};

template <int Team> __global__ void softmax_rows(const float *__restrict__ x, float *__restrict__ y) {
  const int start = Row<Team>::index() * columns;
  Row<Team> row(x + start);
  const float largest = row.largest();
  row.each([&](float &value, int) { value = expf(value - largest); });
  const float scale = 1 / row.reduce(Plus());
  row.each([&](float &value, int) { value *= scale; });
  row.store(y + start);
}

template <int Team>
__global__ void normalise_rows(const float *__restrict__ x, float *__restrict__ y, const float *__restrict__ gain,
                               const float *__restrict__ bias) {
  const int start = Row<Team>::index() * columns;
  Row<Team> row(x + start);
  const float mean = row.reduce(Plus()) / columns;
  float squares = 0;
  row.each([&](float &value, int) {
    value -= mean;
    squares += value * value;
  });
  const float scale = rsqrtf(row.across_team(squares, Plus()) / columns + 1e-5f);
  const Row<Team> gains(gain, false), biases(bias, false);
  row.each([&](float &value, int i) { value = value * scale * gains.values[i] + biases.values[i]; });
  row.store(y + start);
}

template <int Team> __global__ void sum_rows(const float *__restrict__ x, float *__restrict__ sums) {
  const Row<Team> row(x + Row<Team>::index() * columns);
  const float sum = row.reduce(Plus());
  if (row.member() == 0) sums[row.index()] = sum;
}

template <int Team> __global__ void find_largest(const float *__restrict__ x, int *__restrict__ positions) {
  Row<Team> row(x + Row<Team>::index() * columns);
  const float largest = row.largest();
  int position = columns;
  row.each([&](float value, int i) {
    if (value == largest) position = min(position, row.column_of(i));
  });
#if __CUDA_ARCH__ >= 800
  if constexpr (Team == warp_lanes)
    position = __reduce_min_sync(all_lanes, position);
  else
#endif
    position = row.across_team(position, [](int a, int b) { return min(a, b); });
  if (row.member() == 0) positions[row.index()] = position;
}

template <int Team, class Kernel, class... Arrays> int launch_teams(Kernel kernel, const Call &call, Arrays... arrays) {
  const int threads = Team * call.numbers[0], per_block = Team == warp_lanes ? block_threads : Team;
  if (call.numbers[1] != columns || threads % per_block != 0) return cudaErrorNotSupported;
  return launch(kernel, each(threads, per_block), call, arrays...);
}

constexpr int vector_quads = 8192 / 4;

// A block for each row, with all of a thread's loads under way at once.
__global__ void multiply_vector(const float4 *__restrict__ matrix, const float4 *__restrict__ vector,
                                float *__restrict__ product) {
  constexpr int count = vector_quads / block_threads;
  float4 own[count];
#pragma unroll
  for (int i = 0; i < count; i++) own[i] = __ldcs(&matrix[blockIdx.x * vector_quads + i * block_threads + threadIdx.x]);
  float sum = 0;
#pragma unroll
  for (int i = 0; i < count; i++) {
    const float4 factor = vector[i * block_threads + threadIdx.x];
    sum += own[i].x * factor.x + own[i].y * factor.y + own[i].z * factor.z + own[i].w * factor.w;
  }
  sum = across_block<block_threads>(sum, Plus());
  if (threadIdx.x == 0) product[blockIdx.x] = sum;
}

constexpr int tile_side = 64;

// Through shared memory, with 16 bytes in each access to the matrices.
__global__ void transpose_tiles(int n, const float *__restrict__ from, float *__restrict__ to) {
  constexpr int across = tile_side / 4, rows_at_once = block_threads / across;
  __shared__ float tile[tile_side][tile_side + 1];
  const int x = threadIdx.x % across * 4, y = threadIdx.x / across;
  const int left = blockIdx.y * tile_side, top = blockIdx.x * tile_side;
#pragma unroll
  for (int row = 0; row < tile_side; row += rows_at_once) {
    const float4 quad = __ldcs(reinterpret_cast<const float4 *>(from + (top + y + row) * n + left + x));
    float *place = &tile[y + row][x];
    place[0] = quad.x, place[1] = quad.y, place[2] = quad.z, place[3] = quad.w;
  }
  __syncthreads();
#pragma unroll
  for (int row = 0; row < tile_side; row += rows_at_once) {
    const int column = y + row;
    const float4 quad = {tile[x][column], tile[x + 1][column], tile[x + 2][column], tile[x + 3][column]};
    *reinterpret_cast<float4 *>(to + (left + column) * n + top + x) = quad;
  }
}

} // namespace

extern "C" int softmax_per_warp(Call call) {
  return launch_teams<warp_lanes>(softmax_rows<warp_lanes>, call, call[0], call[1]);
}

extern "C" int softmax_per_block(Call call) {
  return launch_teams<block_team>(softmax_rows<block_team>, call, call[0], call[1]);
}

extern "C" int layer_norm_per_warp(Call call) {
  return launch_teams<warp_lanes>(normalise_rows<warp_lanes>, call, call[0], call[1], call[2], call[3]);
}

extern "C" int layer_norm_per_block(Call call) {
  return launch_teams<block_team>(normalise_rows<block_team>, call, call[0], call[1], call[2], call[3]);
}

extern "C" int row_sum_per_warp(Call call) {
  return launch_teams<warp_lanes>(sum_rows<warp_lanes>, call, call[0], call[1]);
}

extern "C" int row_sum_per_block(Call call) {
  return launch_teams<block_team>(sum_rows<block_team>, call, call[0], call[1]);
}

extern "C" int arg_max_per_warp(Call call) {
  return launch_teams<warp_lanes>(find_largest<warp_lanes>, call, call[0], call[1]);
}

extern "C" int arg_max_per_block(Call call) {
  return launch_teams<block_team>(find_largest<block_team>, call, call[0], call[1]);
}

extern "C" int gemv_per_block(Call call) {
  if (call.numbers[1] != 4 * vector_quads) return cudaErrorNotSupported;
  return launch(multiply_vector, each(call.numbers[0] * block_threads), call, call[0], call[1], call[2]);
}

extern "C" int transpose_wide(Call call) {
  if (call.size % tile_side != 0) return cudaErrorNotSupported;
  const int tiles = call.size / tile_side;
  return launch(transpose_tiles, {dim3(tiles, tiles), dim3(block_threads)}, call, call.size, call[0], call[1]);
}
