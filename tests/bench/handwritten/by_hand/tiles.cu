// tiles.cu: products and the transpose through tiles in shared memory. Each sum keeps its order, and so its bits.
#include "launch.cuh"

#include <cuda_fp16.h>

namespace {

// A block makes a square of the product from slices of a and b. Its 16 by 16 threads each hold four patches of 4 by 4,
// one in each quarter of the square.
constexpr int square = 128, half_square = square / 2, slice = 16, patch = 4, own = 2 * patch;

__device__ void read_patches(const float *line, int thread, float (&values)[own]) {
#pragma unroll
  for (int side = 0; side < 2; side++) {
    const float4 quad = *reinterpret_cast<const float4 *>(line + side * half_square + patch * thread);
    float *to = values + side * patch;
    to[0] = quad.x, to[1] = quad.y, to[2] = quad.z, to[3] = quad.w;
  }
}

template <class T>
__global__ __launch_bounds__(block_threads, 2) void multiply_tiles(int n, const T *__restrict__ a,
                                                                   const T *__restrict__ b, float *__restrict__ c) {
  // The slice of a is transposed, and padded against bank conflicts.
  __shared__ __align__(16) float left[slice][square + 4], right[slice][square];
  const int thread = threadIdx.x, x = thread % slice, y = thread / slice;
  const int top = blockIdx.y * square, first = blockIdx.x * square;
  float sums[own][own] = {};
  for (int start = 0; start < n; start += slice) {
#pragma unroll
    for (int part = 0; part < square * slice / block_threads; part++) {
      const int row = y + slice * part, k = thread / square + block_threads / square * part, column = thread % square;
      left[x][row] = float(a[(top + row) * n + start + x]);
      right[k][column] = float(b[(start + k) * n + first + column]);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < slice; k++) {
      float factors[own], terms[own];
      read_patches(left[k], y, factors);
      read_patches(right[k], x, terms);
#pragma unroll
      for (int i = 0; i < own * own; i++) sums[i / own][i % own] += factors[i / own] * terms[i % own];
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < own; i++) {
    float *row = c + (top + i / patch * half_square + patch * y + i % patch) * n + first + patch * x;
    const float *sum = sums[i];
    *reinterpret_cast<float4 *>(row) = {sum[0], sum[1], sum[2], sum[3]};
    *reinterpret_cast<float4 *>(row + half_square) = {sum[4], sum[5], sum[6], sum[7]};
  }
}

template <int Side> __global__ void transpose_tiles(int n, const float *__restrict__ from, float *__restrict__ to) {
  constexpr int rows_at_once = block_threads / Side;
  __shared__ float tile[Side][Side + 1];
  const int x = threadIdx.x % Side, y = threadIdx.x / Side, left = blockIdx.x * Side, top = blockIdx.y * Side;
#pragma unroll
  for (int row = 0; row < Side; row += rows_at_once) tile[y + row][x] = from[(top + y + row) * n + left + x];
  __syncthreads();
#pragma unroll
  for (int row = 0; row < Side; row += rows_at_once) to[(left + y + row) * n + top + x] = tile[x][y + row];
}

template <class Kernel, class... Arrays> int launch_tiles(Kernel kernel, int side, const Call &call, Arrays... arrays) {
  if (call.size % side != 0) return cudaErrorNotSupported;
  return launch(kernel, {dim3(call.size / side, call.size / side), dim3(block_threads)}, call, call.size, arrays...);
}

} // namespace

extern "C" int gemm_tiled(Call call) {
  return launch_tiles(multiply_tiles<float>, square, call, call[0], call[1], call[2]);
}

extern "C" int gemm_half_tiled(Call call) {
  return launch_tiles(multiply_tiles<half>, square, call, call[0], call[1], call[2]);
}

extern "C" int transpose_tiled(Call call) {
  constexpr int side = 64;
  return launch_tiles(transpose_tiles<side>, side, call, call[0], call[1]);
}
