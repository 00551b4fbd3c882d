// search.cuh: what the ways to search a graph breadth first have in common.
#ifndef BENCH_SEARCH_CUH
#define BENCH_SEARCH_CUH

#include "launch.cuh"

#include <utility>

constexpr int unseen = -1;

// A graph, and the step from a frontier of `size` vertices to those of `level`.
struct Search {
  const int *starts, *neighbours;
  int *levels, *frontier, *next, *found;
  int size, level;

  __device__ void visit(int edge) const {
    const int other = neighbours[edge];
    if (levels[other] < 0 && atomicCAS(&levels[other], unseen, level) == unseen) next[atomicAdd(found, 1)] = other;
  }
};

static __global__ void start_search(int vertices, int source, int *levels, int *frontier) {
  const int vertex = global_x();
  if (vertex < vertices) levels[vertex] = vertex == source ? 0 : unseen;
  if (vertex == 0) frontier[0] = source;
}

// `expand` queues one step. The host waits for each, to learn the size of the next.
template <class Expand> int search_levels(const Call &call, Expand expand) {
  Search search = {call[0], call[1], call[2], call[3], call[4], call[5], 1, 1};
  int error = launch(start_search, each(call.size), call, call.size, call.numbers[0], search.levels, search.frontier);
  for (; search.size > 0 && error == 0; search.level++) {
    cudaMemsetAsync(search.found, 0, sizeof(int), call.stream);
    error = expand(search);
    search.size = fetch(search.found, call.stream);
    std::swap(search.frontier, search.next);
  }
  return error;
}

#endif
