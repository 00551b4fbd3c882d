// ptxas carries a kernel's constant argument into a function that is not inlined. If that removes the last call of a
// recursive function, it crashes. So the plain form cannot be part of this program: -DPLAIN shows it.
#include "fault.h"

#include <hybridizer/kernel.h>

static __device__ __noinline__ int depth(const int *links, int at) {
  return links[at] < 0 ? 1 : 3 * depth(links, links[at]) ^ at;
}
#ifndef PLAIN
HYB_COMPILE_APART(depth)
#endif

static __device__ __noinline__ void measure(int *result, const int *links) {
  *result = links == nullptr ? -1 : depth(links, 0);
}

__global__ void without_links(int *result) {
  measure(result, nullptr);
}

__global__ void with_links(int *result, const int *links) {
  measure(result, links);
}

int main() {
  int *results = upload<int>({7, 7});
  without_links<<<1, 1>>>(results);
  with_links<<<1, 1>>>(results + 1, upload<int>({1, -1}));
  return holds(results, {-1, 3}) ? EXIT_SUCCESS : EXIT_FAILURE;
}
