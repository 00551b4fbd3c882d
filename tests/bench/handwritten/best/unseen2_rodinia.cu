// unseen2_rodinia.cu: tiled forms of that folder of workloads.
#include "unseen2.cuh"

namespace {

using cells::margin;

constexpr int circles = 7, points = 150, tile_width = warp_lanes, tile_height = block_threads / warp_lanes;
constexpr int padded_width = tile_width + 2 * margin, padded_height = tile_height + 2 * margin;

// A thread for each pixel, with the gradients and the circles in shared memory.
__global__ void score_tiles(int width, int height, const cells::Sample *samples, const float *gradient_x,
                            const float *gradient_y, float *scores) {
  __shared__ float2 gradients[padded_height * padded_width];
  __shared__ cells::Sample table[circles * points];
  const int own = threadIdx.y * tile_width + threadIdx.x, left = blockIdx.x * tile_width,
            top = blockIdx.y * tile_height;
  for (int k = own; k < padded_height * padded_width; k += block_threads) {
    const int i = min(top + k / padded_width, height - 1) * width + min(left + k % padded_width, width - 1);
    gradients[k] = {gradient_x[i], gradient_y[i]};
  }
  for (int k = own; k < circles * points; k += block_threads) {
    table[k] = samples[k];
    table[k].x += table[k].y * padded_width;
  }
  __syncthreads();
  const int x = margin + global_x(), y = margin + global_y();
  if (x >= width - margin || y >= height - margin) return;
  const float2 *centre = gradients + (y - top) * padded_width + x - left;
  float best = 0;
  for (int circle = 0; circle < circles; circle++) {
    float sum = 0, squares = 0;
#pragma unroll 10
    for (int point = 0; point < points; point++) {
      const cells::Sample sample = table[circle * points + point];
      const float2 gradient = centre[sample.x];
      const float outward = gradient.x * sample.cos + gradient.y * sample.sin;
      sum += outward;
      squares += outward * outward;
    }
    best = fmaxf(best, cells::score(sum, squares, points));
  }
  scores[y * width + x] = best;
}

__global__ void derive(int count, const flow::State *states, flow::Cell *derived) {
  const int cell = global_x();
  if (cell < count) derived[cell] = flow::cell_of(states[cell]);
}

// Each cell's pressure and wave speed are found once, and a neighbour takes two wide loads.
__global__ void advance_cells(int count, const flow::Face *__restrict__ faces, const flow::Cell *__restrict__ from,
                              flow::Cell *__restrict__ to, flow::State *__restrict__ result) {
  const int cell = global_x();
  if (cell >= count) return;
  const flow::State state = flow::advanced(cell, faces, [&](int i) { return from[i]; });
  if (result)
    result[cell] = state;
  else
    to[cell] = flow::cell_of(state);
}

constexpr int side = 64, per_lane = side / warp_lanes;

struct Alignment {
  int rows, columns, penalty;
  const unsigned char *first, *second;
  const int *similarity;
  int *scores;

  __device__ int &at(int i, int j) const {
    return scores[i * (columns + 1) + j];
  }
};

__global__ void score_gaps(Alignment job) {
  const int i = global_x();
  if (i <= job.rows) job.at(i, 0) = -i * job.penalty;
  if (i <= job.columns) job.at(0, i) = -i * job.penalty;
}

// A block for each tile of an antidiagonal of tiles. All its threads load and store; one warp runs the wavefront.
__global__ void score_wave(Alignment job, int first_down, int wave) {
  __shared__ int tile[side + 1][side + 1];
  const int down = first_down + blockIdx.x, top = down * side, left = (wave - down) * side, own = threadIdx.x;
  const int rows = min(side, job.rows - top), columns = min(side, job.columns - left);
  if (own <= side) {
    tile[own][0] = job.at(top + min(own, rows), left);
    tile[0][own] = job.at(top, left + min(own, columns));
  }
  const int column = own % side, acid = job.second[left + min(column, columns - 1)];
#pragma unroll
  for (int k = 0; k < side; k += block_threads / side) {
    const int i = k + own / side;
    tile[i + 1][column + 1] = job.similarity[job.first[top + min(i, rows - 1)] * amino_acids + acid];
  }
  __syncthreads();
  if (own < warp_lanes) {
    // A lane has two rows, and stays one column behind the lane above.
    int before[per_lane], corner = tile[own * per_lane][0];
    for (int k = 0; k < per_lane; k++) before[k] = tile[own * per_lane + k + 1][0];
    for (int j = 1 - own; j < side + warp_lanes - own; j++) {
      int above = __shfl_up_sync(all_lanes, before[per_lane - 1], 1);
      if (j < 1 || j > side) continue;
      if (own == 0) above = tile[0][j];
      int diagonal = corner;
      corner = above;
#pragma unroll
      for (int k = 0; k < per_lane; k++) {
        int &cell = tile[own * per_lane + k + 1][j];
        above = max(diagonal + cell, max(before[k], above) - job.penalty);
        diagonal = before[k];
        cell = before[k] = above;
      }
    }
  }
  __syncthreads();
  if (column >= columns) return;
  for (int i = own / side; i < rows; i += block_threads / side)
    job.at(top + i + 1, left + column + 1) = tile[i + 1][column + 1];
}

constexpr int quads = 10, points_per_block = 64, saving_threads = 128, per_thread = 2;

__device__ float add_products(float sum, float4 a, float4 b) {
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Candidates in registers meet points in shared memory, and a distance is two norms less twice a dot product.
__global__ void add_savings(int point_count, int count, const float4 *coordinates, const float *weights,
                            const float *costs, const int *candidates, double *savings) {
  __shared__ float4 tile[points_per_block * quads];
  __shared__ float2 terms[points_per_block];
  const int first = blockIdx.y * points_per_block, here = min(points_per_block, point_count - first), own = threadIdx.x;
  for (int k = own; k < here * quads; k += saving_threads) tile[k] = coordinates[first * quads + k];
  __syncthreads();
  if (own < here) {
    float norm = 0;
    for (int k = own * quads; k < (own + 1) * quads; k++) norm = add_products(norm, tile[k], tile[k]);
    terms[own] = {costs[first + own] - weights[first + own] * norm, weights[first + own]};
  }
  __syncthreads();
  float4 centres[per_thread][quads];
  float norms[per_thread] = {}, sums[per_thread] = {};
#pragma unroll
  for (int c = 0; c < per_thread; c++) {
    const float4 *centre = coordinates + candidates[min(global_x() * per_thread + c, count - 1)] * quads;
#pragma unroll
    for (int k = 0; k < quads; k++) {
      centres[c][k] = centre[k];
      norms[c] = add_products(norms[c], centre[k], centre[k]);
    }
  }
#pragma unroll 2
  for (int i = 0; i < here; i++) {
#pragma unroll
    for (int c = 0; c < per_thread; c++) {
      float product = 0;
#pragma unroll
      for (int k = 0; k < quads; k++) product = add_products(product, tile[i * quads + k], centres[c][k]);
      sums[c] += fmaxf(terms[i].x - terms[i].y * (norms[c] - 2 * product), 0);
    }
  }
#pragma unroll
  for (int c = 0; c < per_thread; c++)
    if (global_x() * per_thread + c < count) atomicAdd(savings + global_x() * per_thread + c, double(sums[c]));
}

} // namespace

extern "C" int leukocyte_tuned(Call call) {
  const int width = call.size, height = call.numbers[0];
  if (call.numbers[1] != circles || call.numbers[2] != points) return cudaErrorNotSupported;
  return launch(score_tiles, each_point(width - 2 * margin, height - 2 * margin), call, width, height, call[0], call[1],
                call[2], call[3]);
}

extern "C" int euler_flow_tuned(Call call) {
  const int count = call.size, steps = call.numbers[0];
  return replay<flow::Cell>(call, 2 * count, [&](flow::Cell *both) {
    flow::State *states = call[1];
    launch(derive, each(count), call, count, states, both);
    for (int step = 0; step < steps; step++)
      launch(advance_cells, each(count), call, count, call[0], both + step % 2 * count, both + (1 - step % 2) * count,
             step == steps - 1 ? states : nullptr);
  });
}

extern "C" int needleman_wunsch_tuned(Call call) {
  const Alignment job = {call.size, call.numbers[0], call.numbers[1], call[0], call[1], call[2], call[3]};
  const int down = blocks_for(job.rows, side), across = blocks_for(job.columns, side);
  return replay(call, [&] {
    launch(score_gaps, each(max(job.rows, job.columns) + 1), call, job);
    for (int wave = 0; wave < down + across - 1; wave++) {
      const int from = max(0, wave - across + 1), to = min(down, wave + 1);
      launch(score_wave, each((to - from) * block_threads), call, job, from, wave);
    }
  });
}

extern "C" int stream_cluster_tuned(Call call) {
  const int count = call.numbers[1];
  if (call.numbers[0] != 4 * quads) return cudaErrorNotSupported;
  cudaMemsetAsync(call[4].value, 0, count * sizeof(double), call.stream);
  const dim3 grid(blocks_for(count, per_thread * saving_threads), blocks_for(call.size, points_per_block));
  return launch(add_savings, {grid, dim3(saving_threads)}, call, call.size, count, call[0], call[1], call[2], call[3],
                call[4]);
}
