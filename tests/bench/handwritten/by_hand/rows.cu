// rows.cu: reductions along rows with coalesced or wide loads. Each row is still folded in order, so it keeps its bits.
#include "launch.cuh"

#include <cmath>

namespace {

constexpr int quads_ahead = 16;

// Still a thread for each row, but with loads of 16 bytes that start many rounds ahead.
template <bool IsProduct>
__global__ void sum_wide(int quads, const float4 *__restrict__ matrix, const float4 *__restrict__ vector,
                         float *__restrict__ sums) {
  const int row = global_x();
  float sum = 0;
  for (int start = 0; start < quads; start += quads_ahead) {
    float4 values[quads_ahead];
#pragma unroll
    for (int i = 0; i < quads_ahead; i++) values[i] = matrix[row * quads + start + i];
#pragma unroll
    for (int i = 0; i < quads_ahead; i++) {
      const float4 value = values[i], factor = IsProduct ? vector[start + i] : float4{1, 1, 1, 1};
      sum = sum + value.x * factor.x + value.y * factor.y + value.z * factor.z + value.w * factor.w;
    }
  }
  sums[row] = sum;
}

template <bool IsProduct> int launch_wide(const Call &call, const float4 *vector, float *sums) {
  const int rows = call.numbers[0], columns = call.numbers[1];
  if (rows % warp_lanes != 0 || columns % (4 * quads_ahead) != 0) return cudaErrorNotSupported;
  return launch(sum_wide<IsProduct>, each(rows, warp_lanes), call, columns / 4, call[0], vector, sums);
}

// A block has a band of rows. All its threads compute a chunk of their terms, and one for each row folds them.
constexpr int band = 8, chunk = 512, pitch = chunk + 4;

__device__ bool is_folder() {
  return threadIdx.x < band;
}

// Of an element of the band.
__device__ unsigned index_of(int row, int column, int columns) {
  return (blockIdx.x * band + row) * columns + column;
}

template <class Term, class Fold> __device__ void fold_in_order(int columns, Term term, Fold fold) {
  extern __shared__ __align__(16) float terms[];
  for (int start = 0; start < columns; start += chunk) {
#pragma unroll
    for (int i = 0; i < band * chunk; i += block_threads) {
      const int row = i / chunk, column = i % chunk + threadIdx.x;
      terms[row * pitch + column] = term(row, start + column);
    }
    __syncthreads();
    if (is_folder()) {
#pragma unroll 8
      for (int column = 0; column < chunk; column += 4) {
        const float4 quad = *reinterpret_cast<float4 *>(&terms[threadIdx.x * pitch + column]);
        fold(quad.x, start + column);
        fold(quad.y, start + column + 1);
        fold(quad.z, start + column + 2);
        fold(quad.w, start + column + 3);
      }
    }
    __syncthreads();
  }
}

// Only a row's folder gets its sum.
template <class Term> __device__ float sum_in_order(int columns, Term term) {
  float sum = 0;
  fold_in_order(columns, term, [&](float value, int) { sum += value; });
  return sum;
}

// Gives the whole block each folder's value.
__device__ void share(float *values, float own) {
  if (is_folder()) values[threadIdx.x] = own;
  __syncthreads();
}

template <bool IsProduct>
__global__ void sum_bands(int columns, const float *__restrict__ matrix, const float *__restrict__ vector,
                          float *__restrict__ sums) {
  const float sum = sum_in_order(columns, [&](int row, int column) {
    const float value = matrix[index_of(row, column, columns)];
    return IsProduct ? value * vector[column] : value;
  });
  if (is_folder()) sums[blockIdx.x * band + threadIdx.x] = sum;
}

__global__ void find_in_bands(int columns, const float *__restrict__ x, int *positions) {
  float largest = -INFINITY;
  int position = 0;
  const auto element = [&](int row, int column) { return x[index_of(row, column, columns)]; };
  fold_in_order(columns, element, [&](float value, int column) {
    if (value > largest) largest = value, position = column;
  });
  if (is_folder()) positions[blockIdx.x * band + threadIdx.x] = position;
}

__global__ void softmax_bands(int columns, const float *__restrict__ x, float *__restrict__ y) {
  __shared__ __align__(16) float maxima[band], sums[band];
  float largest = -INFINITY;
  const auto element = [&](int row, int column) { return x[index_of(row, column, columns)]; };
  fold_in_order(columns, element, [&](float value, int) { largest = fmaxf(largest, value); });
  share(maxima, largest);
  const auto power = [&](int row, int column) {
    return y[index_of(row, column, columns)] = expf(element(row, column) - maxima[row]);
  };
  share(sums, sum_in_order(columns, power));
  for (int column = threadIdx.x; column < columns; column += block_threads) {
    float powers[band];
    for (int row = 0; row < band; row++) powers[row] = y[index_of(row, column, columns)];
    for (int row = 0; row < band; row++) y[index_of(row, column, columns)] = powers[row] / sums[row];
  }
}

__global__ void normalise_bands(int columns, const float *__restrict__ x, float *__restrict__ y,
                                const float *__restrict__ gain, const float *__restrict__ bias) {
  __shared__ __align__(16) float means[band], scales[band];
  const auto element = [&](int row, int column) { return x[index_of(row, column, columns)]; };
  share(means, sum_in_order(columns, element) / columns);
  const float squares = sum_in_order(columns, [&](int row, int column) {
    const float offset = element(row, column) - means[row];
    return offset * offset;
  });
  share(scales, 1 / sqrtf(squares / columns + 1e-5f));
  for (int column = threadIdx.x; column < columns; column += block_threads)
    for (int row = 0; row < band; row++)
      y[index_of(row, column, columns)] =
          (element(row, column) - means[row]) * scales[row] * gain[column] + bias[column];
}

template <class Kernel, class... Arrays> int launch_bands(Kernel kernel, const Call &call, Arrays... arrays) {
  const int rows = call.numbers[0], columns = call.numbers[1];
  if (rows % band != 0 || columns % chunk != 0) return cudaErrorNotSupported;
  return launch(kernel, {dim3(rows / band), dim3(block_threads), band * pitch * sizeof(float)}, call, columns,
                arrays...);
}

} // namespace

extern "C" int gemv_wide(Call call) {
  return launch_wide<true>(call, call[1], call[2]);
}

extern "C" int row_sum_wide(Call call) {
  return launch_wide<false>(call, nullptr, call[1]);
}

extern "C" int gemv_ordered(Call call) {
  return launch_bands(sum_bands<true>, call, call[0], call[1], call[2]);
}

extern "C" int row_sum_ordered(Call call) {
  return launch_bands(sum_bands<false>, call, call[0], nullptr, call[1]);
}

extern "C" int arg_max_ordered(Call call) {
  return launch_bands(find_in_bands, call, call[0], call[1]);
}

extern "C" int softmax_ordered(Call call) {
  return launch_bands(softmax_bands, call, call[0], call[1]);
}

extern "C" int layer_norm_ordered(Call call) {
  return launch_bands(normalise_bands, call, call[0], call[1], call[2], call[3]);
}
