// atomics.cu: the loops that gather their results by atomics, as they stand.
#include "k_means.cuh"
#include "search.cuh"

namespace {

__global__ void cluster_atomically(int n, int dimensions, int clusters, const float *points, const float *centres,
                                   float *sums, int *counts) {
  if (global_x() < n) assign_point(global_x(), dimensions, clusters, points, centres, sums, counts, AtomicAdd());
}

__global__ void cluster_locally(int n, int dimensions, int clusters, const float *points, const float *centres,
                                float *sums, int *counts) {
  float own_sums[most_sums] = {};
  int own_counts[most_clusters] = {};
  for (int point = global_x(); point < n; point += grid_threads())
    assign_point(point, dimensions, clusters, points, centres, own_sums, own_counts,
                 [](auto &place, auto value) { place += value; });
  for (int j = 0; j < clusters * dimensions; j++) atomicAdd(&sums[j], own_sums[j]);
  for (int j = 0; j < clusters; j++) atomicAdd(&counts[j], own_counts[j]);
}

__global__ void add_products(int n, const float *x, const float *y, float *total) {
  float sum = 0;
  for (int i = global_x(); i < n; i += grid_threads()) sum += x[i] * y[i];
  atomicAdd(total, sum);
}

__global__ void keep_positive(int n, const int *values, int *kept, int *count) {
  const int i = global_x();
  if (i < n && values[i] > 0) kept[atomicAdd(count, 1)] = values[i];
}

__global__ void expand_by_threads(Search search) {
  if (global_x() >= search.size) return;
  const int vertex = search.frontier[global_x()];
  for (int edge = search.starts[vertex]; edge < search.starts[vertex + 1]; edge++) search.visit(edge);
}

__global__ void add_floats(int n, const float *values, float *total) {
  __shared__ float tree[block_threads];
  float sum = 0;
  for (int i = global_x(); i < n; i += grid_threads()) sum += values[i];
  tree[threadIdx.x] = sum;
  for (int width = block_threads / 2; width > 0; width /= 2) {
    __syncthreads();
    if (threadIdx.x < width) tree[threadIdx.x] += tree[threadIdx.x + width];
  }
  if (threadIdx.x == 0) atomicAdd(total, tree[0]);
}

} // namespace

extern "C" int k_means_atomic(Call call) {
  return launch_k_means(cluster_atomically, each(call.size), call);
}

// Each thread has much to merge, so there are few.
extern "C" int k_means_local(Call call) {
  return launch_k_means(cluster_locally, each(multiprocessors() * block_threads), call);
}

extern "C" int dot_product(Call call) {
  return launch(add_products, whole_gpu(), call, call.size, call[0], call[1], call[2]);
}

extern "C" int compact(Call call) {
  return launch(keep_positive, each(call.size), call, call.size, call[0], call[1], call[2]);
}

extern "C" int search(Call call) {
  return search_levels(call,
                       [&](const Search &step) { return launch(expand_by_threads, each(step.size), call, step); });
}

// Like our primitive, it ends with the sum on the host.
extern "C" int sum_floats(Call call) {
  const int error = launch(add_floats, whole_gpu(), call, call.size, call[0], call[1]);
  fetch<float>(call[1], call.stream);
  return error;
}
