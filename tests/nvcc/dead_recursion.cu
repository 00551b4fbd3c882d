// ptxas carries a kernel's constant argument into a function that is not inlined. If that removes the last call of a
// recursive function, it crashes. So the plain form cannot be part of this program: -DPLAIN shows it.
#include "fault.h"

#include <hybridizer/cuda/workarounds.h>

static __device__ __noinline__ int depth(int &calls, const int *links, int at) {
  calls++;
  return links[at] < 0 ? 1 : 3 * depth(calls, links, links[at]) ^ at;
}

static __device__ __noinline__ void measure(int *result, const int *links) {
  result[0] = links == nullptr ? -1 : depth(result[1], links, 0);
}

__global__ void without_links(int *result) {
#ifndef PLAIN
  hyb::keep_called(depth, result[1]);
#endif
  measure(result, nullptr);
}

__global__ void with_links(int *result, const int *links) {
  measure(result, links);
}

int main() {
  int *results = upload<int>({7, 0, 7, 0});
  without_links<<<1, 1>>>(results);
  with_links<<<1, 1>>>(results + 2, upload<int>({1, -1}));
  return holds(results, {-1, 0, 3, 2}) ? EXIT_SUCCESS : EXIT_FAILURE;
}
