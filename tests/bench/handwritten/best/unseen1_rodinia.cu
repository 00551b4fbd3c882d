// unseen1_rodinia.cu: fused and tiled forms of that folder of workloads.
#include "unseen1.cuh"

#include <utility>

namespace {

__device__ float speckle;

__global__ void reduce_speckle(int columns, const float *image) {
  using diffusion::region;
  double sum = 0, squares = 0;
#pragma unroll
  for (int k = threadIdx.x; k < region * region; k += block_threads) {
    const double value = image[k / region * columns + k % region];
    sum += value;
    squares += value * value;
  }
  sum = across_block<block_threads>(sum, Plus());
  squares = across_block<block_threads>(squares, Plus());
  if (threadIdx.x == 0) speckle = diffusion::speckle_of(sum, squares);
}

constexpr int side = 32;

// Both loops at once. The coefficients of a tile, and of one more row and column, stay in shared memory.
__global__ void diffuse_tiles(int rows, int columns, const float *__restrict__ image, float *__restrict__ next) {
  __shared__ float pixels[side + 3][side + 3], coefficients[side + 1][side + 1];
  const int top = blockIdx.y * side, left = blockIdx.x * side;
  const float level = speckle;
  for (int k = threadIdx.x; k < (side + 3) * (side + 3); k += block_threads) {
    const int y = k / (side + 3), x = k % (side + 3);
    pixels[y][x] = image[clamp(top + y - 1, 0, rows - 1) * columns + clamp(left + x - 1, 0, columns - 1)];
  }
  __syncthreads();
  for (int k = threadIdx.x; k < (side + 1) * (side + 1); k += block_threads) {
    const int y = k / (side + 1), x = k % (side + 1);
    const float centre = pixels[y + 1][x + 1];
    coefficients[y][x] = diffusion::coefficient(centre, pixels[y][x + 1] - centre, pixels[y + 2][x + 1] - centre,
                                                pixels[y + 1][x] - centre, pixels[y + 1][x + 2] - centre, level);
  }
  __syncthreads();
  for (int k = threadIdx.x; k < side * side; k += block_threads) {
    const int y = k / side, x = k % side;
    if (top + y >= rows || left + x >= columns) continue;
    const float centre = pixels[y + 1][x + 1];
    const float divergence = coefficients[y][x] * (pixels[y][x + 1] + pixels[y + 1][x] - 2 * centre) +
                             coefficients[y + 1][x] * (pixels[y + 2][x + 1] - centre) +
                             coefficients[y][x + 1] * (pixels[y + 1][x + 2] - centre);
    next[(top + y) * columns + left + x] = centre + 0.25f * diffusion::lambda * divergence;
  }
}

constexpr int band = 20, band_threads = 512, band_width = band_threads - 2 * band;

// A band of rows in one launch. Blocks overlap by the columns that each row of it spoils.
__global__ void descend_band(int columns, const int *__restrict__ wall, const int *__restrict__ costs,
                             int *__restrict__ next) {
  constexpr int outside = 1 << 29;
  __shared__ int shared[2][band_threads];
  const int own = threadIdx.x, x = blockIdx.x * band_width - band + own;
  const bool is_inside = x >= 0 && x < columns;
  int cost = is_inside ? costs[x] : outside, steps[band];
#pragma unroll
  for (int t = 0; t < band; t++) steps[t] = is_inside ? wall[t * columns + x] : 0;
#pragma unroll
  for (int t = 0; t < band; t++) {
    int *row = shared[t % 2];
    row[own] = cost;
    __syncthreads();
    if (is_inside) cost = steps[t] + min(cost, min(row[max(own - 1, 0)], row[min(own + 1, band_threads - 1)]));
  }
  if (is_inside && own >= band && own < band + band_width) next[x] = cost;
}

constexpr int per_box = 48, sharers = 4;

// A block for each box, with all its neighbours in shared memory, and four lanes for each particle.
__global__ void add_box_forces(const int *counts, const int *neighbours, const lava::FourVector *positions,
                               const float *charges, lava::FourVector *forces) {
  __shared__ lava::FourVector near[lava::most_neighbours * per_box];
  __shared__ float near_charges[lava::most_neighbours * per_box];
  const int box = blockIdx.x, count = counts[box] * per_box, i = box * per_box + threadIdx.x / sharers;
  for (int k = threadIdx.x; k < count; k += per_box * sharers) {
    const int j = neighbours[box * lava::most_neighbours + k / per_box] * per_box + k % per_box;
    near[k] = positions[j];
    near_charges[k] = charges[j];
  }
  __syncthreads();
  const lava::FourVector own = positions[i];
  lava::FourVector force = {};
#pragma unroll 6
  for (int k = threadIdx.x % sharers; k < count; k += sharers) lava::interact(own, near[k], near_charges[k], force);
  const auto total = [](float part) {
    part += __shfl_xor_sync(all_lanes, part, 1);
    return part + __shfl_xor_sync(all_lanes, part, 2);
  };
  force = {total(force.v), total(force.x), total(force.y), total(force.z)};
  if (threadIdx.x % sharers != 0) return;
  const lava::FourVector old = forces[i];
  forces[i] = {old.v + force.v, old.x + force.x, old.y + force.y, old.z + force.z};
}

constexpr int most_units = 512, inputs_per_block = 40;

__global__ void sum_inputs(int inputs, int units, const float *__restrict__ input, const float *__restrict__ weights,
                           float *sums) {
  const int j = threadIdx.x, first = blockIdx.x * inputs_per_block, end = min(first + inputs_per_block, inputs);
  if (j >= units) return;
  float sum = 0;
#pragma unroll 8
  for (int k = first; k < end; k++) sum += weights[k * units + j] * input[k];
  atomicAdd(sums + j, sum);
}

// Replaces each hidden unit's sum by its error.
__global__ void find_errors(int units, float *sums, float *output_weights) {
  const int j = threadIdx.x;
  const float hidden = j < units ? network::sigmoid(sums[j]) : 0, weight = j < units ? output_weights[j] : 0;
  const float error = network::output_error(across_block<most_units>(hidden * weight, Plus()));
  if (j >= units) return;
  sums[j] = hidden * (1 - hidden) * weight * error;
  output_weights[j] = weight + network::rate * error * hidden;
}

__global__ void adjust_quads(int quads, int units, const float *__restrict__ input, const float *__restrict__ errors,
                             float4 *__restrict__ weights, float4 *__restrict__ changes) {
  const int i = global_x(), k = 4 * i / units, j = 4 * i % units;
  if (i >= quads) return;
  float4 weight = weights[i], change = changes[i];
  network::adjust(weight.x, change.x, errors[j], input[k]);
  network::adjust(weight.y, change.y, errors[j + 1], input[k]);
  network::adjust(weight.z, change.z, errors[j + 2], input[k]);
  network::adjust(weight.w, change.w, errors[j + 3], input[k]);
  weights[i] = weight;
  changes[i] = change;
}

__global__ void adjust_each(int count, int units, const float *__restrict__ input, const float *__restrict__ errors,
                            float *__restrict__ weights, float *__restrict__ changes) {
  const int i = global_x();
  if (i < count) network::adjust(weights[i], changes[i], errors[i % units], input[i / units]);
}

} // namespace

extern "C" int srad_tuned(Call call) {
  const int rows = call.numbers[0], columns = call.numbers[1], iterations = call.numbers[2];
  if (iterations % 2 != 0) return cudaErrorNotSupported;
  const Shape shape = {dim3(blocks_for(columns, side), blocks_for(rows, side)), dim3(block_threads)};
  return replay(call, [&] {
    for (int iteration = 0; iteration < iterations; iteration++) {
      launch(reduce_speckle, each(1), call, columns, call[iteration % 2]);
      launch(diffuse_tiles, shape, call, rows, columns, call[iteration % 2], call[1 - iteration % 2]);
    }
  });
}

extern "C" int pathfinder_tuned(Call call) {
  const int columns = call.size, steps = call.numbers[0] - 1, *wall = call[0];
  if (steps % band != 0) return cudaErrorNotSupported;
  const Shape shape = {dim3(blocks_for(columns, band_width)), dim3(band_threads)};
  return replay(call, [&] {
    const int *costs = wall;
    for (int done = 0; done < steps; done += band) {
      int *next = call[2 - (steps - done) / band % 2];
      launch(descend_band, shape, call, columns, wall + (done + 1) * columns, costs, next);
      costs = next;
    }
  });
}

extern "C" int lava_md_tuned(Call call) {
  if (call.numbers[0] != per_box) return cudaErrorNotSupported;
  const Shape shape = {dim3(call.size * call.size * call.size), dim3(per_box * sharers)};
  return launch(add_box_forces, shape, call, call[0], call[1], call[2], call[3], call[4]);
}

extern "C" int backpropagation_tuned(Call call) {
  const int inputs = call.numbers[0], units = call.numbers[1], count = inputs * units;
  if (units > most_units) return cudaErrorNotSupported;
  return replay(call, [&] {
    cudaMemsetAsync(call[1].value, 0, units * sizeof(float), call.stream);
    const Shape shape = {dim3(blocks_for(inputs, inputs_per_block)), dim3(most_units)};
    launch(sum_inputs, shape, call, inputs, units, call[0], call[2], call[1]);
    launch(find_errors, each(1, most_units), call, units, call[1], call[4]);
    if (units % 4 == 0)
      launch(adjust_quads, each(count / 4), call, count / 4, units, call[0], call[1], call[2], call[3]);
    else
      launch(adjust_each, each(count), call, count, units, call[0], call[1], call[2], call[3]);
  });
}
