// k_means.cuh: the work on one point in workloads/irregular/KMeans.cs.
#ifndef BENCH_K_MEANS_CUH
#define BENCH_K_MEANS_CUH

#include "launch.cuh"

#include <cfloat>

// What rivals have room for.
constexpr int most_dimensions = 8, most_clusters = 16, most_sums = most_dimensions * most_clusters;

// `add` is called with the place of each sum or count, and what it grows by.
template <class Add>
__device__ void assign_point(int point, int dimensions, int clusters, const float *points, const float *centres,
                             float *sums, int *counts, Add add) {
  int nearest = 0;
  float least = FLT_MAX;
  for (int cluster = 0; cluster < clusters; cluster++) {
    float distance = 0;
    for (int j = 0; j < dimensions; j++) {
      const float offset = points[point * dimensions + j] - centres[cluster * dimensions + j];
      distance += offset * offset;
    }
    if (distance < least) {
      least = distance;
      nearest = cluster;
    }
  }
  for (int j = 0; j < dimensions; j++) add(sums[nearest * dimensions + j], points[point * dimensions + j]);
  add(counts[nearest], 1);
}

struct AtomicAdd {
  template <class T> __device__ void operator()(T &place, T value) const {
    atomicAdd(&place, value);
  }
};

template <class Kernel> int launch_k_means(Kernel kernel, Shape shape, const Call &call) {
  const int dimensions = call.numbers[1], clusters = call.numbers[2];
  if (dimensions > most_dimensions || clusters > most_clusters) return cudaErrorNotSupported;
  return launch(kernel, shape, call, call.size, dimensions, clusters, call[0], call[1], call[2], call[3]);
}

#endif
