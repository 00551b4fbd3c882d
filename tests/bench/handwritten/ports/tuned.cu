// tuned.cu: the workloads that the build was tuned on, as a competent CUDA programmer writes them, with the C# kernel's
// algorithm. No function waits.
#include "textbook.cuh"

namespace {

template <class T> int launch_add(Call call) {
  add<T><<<textbook_blocks(), threads, 0, call.stream>>>(call.size, call[0], call[1]);
  return cudaGetLastError();
}

const dim3 patch(32, 8);

dim3 patches_for(int side) {
  return dim3(blocks_for(side, patch.x), blocks_for(side, patch.y));
}

__global__ void diffuse(int side, float *__restrict__ next, const float *__restrict__ heat) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
  const int i = y * side + x;
  next[i] = 0.6f * heat[i] + 0.1f * (heat[i - 1] + heat[i + 1] + heat[i - side] + heat[i + side]);
}

__global__ void relax(int side, float *__restrict__ next, const float *__restrict__ guess,
                      const float *__restrict__ source) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
  const int i = y * side + x;
  next[i] = 0.25f * (guess[i - 1] + guess[i + 1] + guess[i - side] + guess[i + side] + source[i]);
}

__device__ float normal(float x) {
  const float k = 1 / (1 + 0.2316419f * fabsf(x));
  const float polynomial =
      k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302744f))));
  const float tail = 0.39894228f * expf(-0.5f * x * x) * polynomial;
  return x > 0 ? 1 - tail : tail;
}

__global__ void price_options(int count, float *__restrict__ call, float *__restrict__ put,
                              const float *__restrict__ spot, const float *__restrict__ strike,
                              const float *__restrict__ years) {
  constexpr float rate = 0.02f, volatility = 0.3f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) {
    const float spread = volatility * sqrtf(years[i]);
    const float d1 = (logf(spot[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    const float discounted = strike[i] * expf(-rate * years[i]);
    const float price = spot[i] * normal(d1) - discounted * normal(d1 - spread);
    put[i] = price + discounted - spot[i];
    call[i] = price;
  }
}

__global__ void draw_mandelbrot(int side, float step, int *__restrict__ image) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= side || row >= side) return;
  const float real = column * step - 2, imaginary = row * step - 1.5f;
  float x = 0, y = 0;
  int count = 0;
  for (; count < 256 && x * x + y * y <= 4; count++) {
    const float next_x = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next_x;
  }
  image[row * side + column] = count;
}

__device__ void add_pull(float3 &sum, float4 body, float4 other) {
  const float dx = other.x - body.x, dy = other.y - body.y, dz = other.z - body.z;
  const float square = dx * dx + dy * dy + dz * dz + 0.01f;
  const float pull = other.w / (square * sqrtf(square));
  sum = {sum.x + dx * pull, sum.y + dy * pull, sum.z + dz * pull};
}

__device__ void store_acceleration(float *acceleration, int count, int i, float3 sum) {
  acceleration[i] = sum.x;
  acceleration[count + i] = sum.y;
  acceleration[2 * count + i] = sum.z;
}

__global__ void accelerate(int count, float *__restrict__ acceleration, const float4 *__restrict__ bodies) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float4 body = bodies[i];
  float3 sum = {};
  for (int j = 0; j < count; j++) add_pull(sum, body, bodies[j]);
  store_acceleration(acceleration, count, i, sum);
}

// The count is a multiple of the block's size.
__global__ void accelerate_by_tiles(int count, float *__restrict__ acceleration, const float4 *__restrict__ bodies) {
  __shared__ float4 others[threads];
  const int i = blockIdx.x * threads + threadIdx.x;
  const float4 body = bodies[i];
  float3 sum = {};
  for (int start = 0; start < count; start += threads) {
    others[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < threads; j++) add_pull(sum, body, others[j]);
    __syncthreads();
  }
  store_acceleration(acceleration, count, i, sum);
}

constexpr int tile = 16;

__global__ void multiply_by_tiles(int side, float *__restrict__ product, const float *__restrict__ left,
                                  const float *__restrict__ right) {
  __shared__ float left_tile[tile][tile], right_tile[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
  float sum = 0;
  for (int start = 0; start < side; start += tile) {
    left_tile[y][x] = left[row * side + start + x];
    right_tile[y][x] = right[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; k++) sum += left_tile[y][k] * right_tile[k][x];
    __syncthreads();
  }
  product[row * side + column] = sum;
}

__global__ void multiply_sparse(int rows, float *__restrict__ product, const int *__restrict__ starts,
                                const int *__restrict__ columns, const float *__restrict__ entries,
                                const float *__restrict__ vector) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int k = starts[row], end = starts[row + 1]; k < end; k++) sum += entries[k] * vector[columns[k]];
  product[row] = sum;
}

// Unsigned, since the sum wraps.
__global__ void sum_by_tree(int count, unsigned *__restrict__ total, const unsigned *__restrict__ values) {
  __shared__ unsigned partial[threads];
  const int thread = threadIdx.x;
  unsigned sum = 0;
  for (int i = blockIdx.x * blockDim.x + thread; i < count; i += blockDim.x * gridDim.x) sum += values[i];
  partial[thread] = sum;
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2) {
    if (thread < half) partial[thread] += partial[thread + half];
    __syncthreads();
  }
  if (thread == 0) atomicAdd(total, partial[0]);
}

__global__ void count_bytes(int count, int *__restrict__ bins, const unsigned char *__restrict__ values) {
  constexpr int bin_count = 256;
  __shared__ int own[bin_count];
  for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x) own[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
    atomicAdd(&own[values[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x) atomicAdd(&bins[bin], own[bin]);
}

} // namespace

extern "C" int add_double(Call call) {
  return launch_add<double>(call);
}

extern "C" int add_float(Call call) {
  return launch_add<float>(call);
}

extern "C" int add_byte(Call call) {
  return launch_add<unsigned char>(call);
}

extern "C" int stencil(Call call) {
  diffuse<<<patches_for(call.size), patch, 0, call.stream>>>(call.size, call[0], call[1]);
  return cudaGetLastError();
}

extern "C" int solver(Call call) {
  constexpr int sweeps = 400;
  for (int sweep = 0; sweep < sweeps; sweep++)
    relax<<<patches_for(call.size), patch, 0, call.stream>>>(call.size, call[sweep % 2], call[1 - sweep % 2], call[2]);
  return cudaGetLastError();
}

extern "C" int black_scholes(Call call) {
  price_options<<<textbook_blocks(), threads, 0, call.stream>>>(call.size, call[0], call[1], call[2], call[3], call[4]);
  return cudaGetLastError();
}

extern "C" int mandelbrot(Call call) {
  draw_mandelbrot<<<patches_for(call.size), patch, 0, call.stream>>>(call.size, 3.0f / call.size, call[0]);
  return cudaGetLastError();
}

extern "C" int n_body(Call call) {
  accelerate<<<blocks_for(call.size, threads), threads, 0, call.stream>>>(call.size, call[0], call[1]);
  return cudaGetLastError();
}

extern "C" int n_body_tiled(Call call) {
  if (call.size % threads != 0) return cudaErrorNotSupported;
  accelerate_by_tiles<<<call.size / threads, threads, 0, call.stream>>>(call.size, call[0], call[1]);
  return cudaGetLastError();
}

extern "C" int matrix_product(Call call) {
  const dim3 tiles(call.size / tile, call.size / tile);
  multiply_by_tiles<<<tiles, dim3(tile, tile), 0, call.stream>>>(call.size, call[0], call[1], call[2]);
  return cudaGetLastError();
}

extern "C" int sparse_product(Call call) {
  multiply_sparse<<<blocks_for(call.size, threads), threads, 0, call.stream>>>(call.size, call[0], call[1], call[2],
                                                                               call[3], call[4]);
  return cudaGetLastError();
}

extern "C" int sum(Call call) {
  sum_by_tree<<<textbook_blocks(), threads, 0, call.stream>>>(call.size, call[0], call[1]);
  return cudaGetLastError();
}

extern "C" int histogram(Call call) {
  count_bytes<<<textbook_blocks(), threads, 0, call.stream>>>(call.size, call[0], call[1]);
  return cudaGetLastError();
}
