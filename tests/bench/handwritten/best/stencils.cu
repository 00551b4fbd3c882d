// stencils.cu: four neighbours in a row for each thread. A border that a wide store covers is written as it was.
#include "launch.cuh"

namespace {

template <class Vector = float4> __device__ Vector load(const float *first) {
  return *reinterpret_cast<const Vector *>(first);
}

__device__ void store(float *first, float4 quad) {
  *reinterpret_cast<float4 *>(first) = quad;
}

constexpr int radius = 2, width = 2 * radius + 1, rows_per_thread = 8;

// Each row of the image is loaded once, and goes into every sum of the thread that it is part of.
__global__ void filter_patches(int n, const float *__restrict__ image, const float *__restrict__ weights,
                               float *__restrict__ result) {
  const int x = 4 * global_x(), top = rows_per_thread * global_y();
  float own_weights[width * width], sums[rows_per_thread][4] = {};
#pragma unroll
  for (int i = 0; i < width * width; i++) own_weights[i] = weights[i];
#pragma unroll
  for (int line = 0; line < rows_per_thread + 2 * radius; line++) {
    const float *row = image + min(max(top + line - radius, 0), n - 1) * n;
    const float2 left = load<float2>(row + max(x - radius, 0)), right = load<float2>(row + min(x + 4, n - radius));
    const float4 middle = load(row + x);
    const float pixels[] = {left.x, left.y, middle.x, middle.y, middle.z, middle.w, right.x, right.y};
#pragma unroll
    for (int tap = 0; tap < width * width; tap++) {
      const int y = line - tap / width;
      if (y < 0 || y >= rows_per_thread) continue;
#pragma unroll
      for (int i = 0; i < 4; i++) sums[y][i] += pixels[i + tap % width] * own_weights[tap];
    }
  }
  const bool is_first = x == 0, is_last = x >= n - 4;
#pragma unroll
  for (int y = 0; y < rows_per_thread; y++) {
    if (top + y < radius || top + y >= n - radius) continue;
    const float *sum = sums[y];
    store(result + (top + y) * n + x,
          {is_first ? 0 : sum[0], is_first ? 0 : sum[1], is_last ? 0 : sum[2], is_last ? 0 : sum[3]});
  }
}

__global__ void average_quads(int n, const float *__restrict__ grid, float *__restrict__ next) {
  const int x = 4 * global_x(), y = global_y(), i = y * n + x;
  if (y == 0 || y == n - 1) return;
  const float4 up = load(grid + i - n), own = load(grid + i), down = load(grid + i + n);
  const float left = grid[i - 1], right = grid[i + 4];
  store(next + i, {x == 0 ? 0 : 0.25f * (up.x + down.x + left + own.y), 0.25f * (up.y + down.y + own.x + own.z),
                   0.25f * (up.z + down.z + own.y + own.w), x >= n - 4 ? 0 : 0.25f * (up.w + down.w + own.z + right)});
}

__global__ void diffuse_quads(int n, const float *__restrict__ u, float *__restrict__ v) {
  const int x = 4 * global_x(), y = global_y(), z = 1 + blockIdx.z, i = (z * n + y) * n + x;
  if (y == 0 || y == n - 1) return;
  const float4 own = load(u + i), up = load(u + i - n), down = load(u + i + n);
  const float4 back = load(u + i - n * n), front = load(u + i + n * n);
  const float left = u[i - 1], right = u[i + 4];
  const auto next = [&](float float4::*cell, float before, float after) {
    return own.*cell + 0.1f * (before + after + up.*cell + down.*cell + back.*cell + front.*cell - 6 * own.*cell);
  };
  store(v + i, {x == 0 ? own.x : next(&float4::x, left, own.y), next(&float4::y, own.x, own.z),
                next(&float4::z, own.y, own.w), x >= n - 4 ? own.w : next(&float4::w, own.z, right)});
}

constexpr int block_width = 4 * warp_lanes;

} // namespace

extern "C" int convolution_in_registers(Call call) {
  const int n = call.size;
  if (n % block_width != 0) return cudaErrorNotSupported;
  return launch(filter_patches, each_point(n / 4, n / rows_per_thread), call, n, call[0], call[1], call[2]);
}

extern "C" int average_wide(Call call) {
  const int n = call.size;
  if (n % block_width != 0) return cudaErrorNotSupported;
  return launch(average_quads, each_point(n / 4, n), call, n, call[0], call[1]);
}

// All the steps are one graph. There is no blocking in time.
extern "C" int heat_wide(Call call) {
  constexpr int side = 16;
  const int n = call.size;
  if (n % (4 * side) != 0) return cudaErrorNotSupported;
  return replay(call, [&] {
    const Shape shape = {dim3(n / 4 / side, n / side, n - 2), dim3(side, side)};
    for (int step = 0; step < call.numbers[1]; step++)
      launch(diffuse_quads, shape, call, n, call[step % 2], call[1 - step % 2]);
  });
}
