// atomics.cu: atomics gathered in a block, and a graph's edges shared among threads. The C# leaves their order open.
#include "k_means.cuh"
#include "search.cuh"

#include <climits>

namespace {

__global__ void cluster_in_blocks(int n, int dimensions, int clusters, const float *__restrict__ points,
                                  const float *__restrict__ centres, float *sums, int *counts) {
  __shared__ float own_sums[most_sums];
  __shared__ int own_counts[most_clusters];
  const int thread = threadIdx.x;
  if (thread < clusters * dimensions) own_sums[thread] = 0;
  if (thread < clusters) own_counts[thread] = 0;
  __syncthreads();
  for (int point = global_x(); point < n; point += grid_threads())
    assign_point(point, dimensions, clusters, points, centres, own_sums, own_counts, AtomicAdd());
  __syncthreads();
  if (thread < clusters * dimensions) atomicAdd(&sums[thread], own_sums[thread]);
  if (thread < clusters) atomicAdd(&counts[thread], own_counts[thread]);
}

__global__ void add_products(int quads, const float4 *__restrict__ x, const float4 *__restrict__ y, float *total) {
  float sum = 0;
  for (int i = global_x(); i < quads; i += grid_threads()) {
    const float4 a = x[i], b = y[i];
    sum = sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  }
  sum = across_block<block_threads>(sum, Plus());
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

constexpr int values_per_thread = 8, values_per_block = values_per_thread * block_threads;

// Tickets come from a counter in shared memory, and the block then takes that many from the real one.
__global__ void keep_positive(const int *__restrict__ values, int *__restrict__ kept, int *count) {
  __shared__ int taken, first;
  int own[values_per_thread], tickets[values_per_thread];
  if (threadIdx.x == 0) taken = 0;
  for (int i = 0; i < values_per_thread; i++)
    own[i] = values[blockIdx.x * values_per_block + i * block_threads + threadIdx.x];
  __syncthreads();
  for (int i = 0; i < values_per_thread; i++)
    if (own[i] > 0) tickets[i] = atomicAdd(&taken, 1);
  __syncthreads();
  if (threadIdx.x == 0) first = atomicAdd(count, taken);
  __syncthreads();
  for (int i = 0; i < values_per_thread; i++)
    if (own[i] > 0) kept[first + tickets[i]] = own[i];
}

constexpr int heavy_degree = 1024;

// A vertex with more edges than `most` is put off to the list `heavy`, which starts with its length.
__global__ void expand_by_warps(Search search, int most, int *heavy) {
  const int warp = global_x() / warp_lanes, lane = global_x() % warp_lanes;
  if (warp >= search.size) return;
  const int vertex = search.frontier[warp], start = search.starts[vertex], end = search.starts[vertex + 1];
  if (end - start > most) {
    if (lane == 0) heavy[1 + atomicAdd(heavy, 1)] = vertex;
    return;
  }
  for (int edge = start + lane; edge < end; edge += warp_lanes) search.visit(edge);
}

// A row of blocks for each vertex.
__global__ void expand_heavy(Search search, const int *heavy) {
  for (int i = blockIdx.y; i < heavy[0]; i += gridDim.y) {
    const int vertex = heavy[1 + i], end = search.starts[vertex + 1];
    for (int edge = search.starts[vertex] + global_x(); edge < end; edge += grid_threads()) search.visit(edge);
  }
}

int expand_balanced(const Call &call, const Search &step) {
  int *heavy = call.once([&] { return allocate<int>(1 + call.size); });
  cudaMemsetAsync(heavy, 0, sizeof(int), call.stream);
  const int error = launch(expand_by_warps, each(warp_lanes * step.size), call, step, heavy_degree, heavy);
  return error != 0 ? error : launch(expand_heavy, {dim3(16, 128), dim3(block_threads)}, call, step, heavy);
}

// Each vertex that is still unseen looks for a neighbour in the frontier.
__global__ void find_parents(Search search, int vertices) {
  const int vertex = global_x();
  if (vertex >= vertices || search.levels[vertex] >= 0) return;
  for (int edge = search.starts[vertex], end = search.starts[vertex + 1]; edge < end; edge++) {
    if (search.levels[search.neighbours[edge]] == search.level - 1) {
      search.levels[vertex] = search.level;
      search.next[atomicAdd(search.found, 1)] = vertex;
      return;
    }
  }
}

} // namespace

extern "C" int k_means_shared(Call call) {
  return launch_k_means(cluster_in_blocks, whole_gpu(), call);
}

extern "C" int dot_per_block(Call call) {
  if (call.size % 4 != 0) return cudaErrorNotSupported;
  return launch(add_products, whole_gpu(), call, call.size / 4, call[0], call[1], call[2]);
}

extern "C" int compact_per_block(Call call) {
  if (call.size % values_per_block != 0) return cudaErrorNotSupported;
  return launch(keep_positive, each(call.size / values_per_thread), call, call[0], call[1], call[2]);
}

extern "C" int search_per_warp(Call call) {
  return search_levels(call, [&](const Search &step) {
    return launch(expand_by_warps, each(warp_lanes * step.size), call, step, INT_MAX, nullptr);
  });
}

extern "C" int search_balanced(Call call) {
  return search_levels(call, [&](const Search &step) { return expand_balanced(call, step); });
}

// The best rival, and no transformation but another algorithm: it goes bottom up while the frontier is large.
extern "C" int search_both_ways(Call call) {
  return search_levels(call, [&](const Search &step) {
    return step.size > call.size / 128 ? launch(find_parents, each(call.size), call, step, call.size)
                                       : expand_balanced(call, step);
  });
}
