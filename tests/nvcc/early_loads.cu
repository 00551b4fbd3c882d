// NVVM takes an asm statement without `volatile` to be safe anywhere, so it moves this load out of the loop, and ahead
// of the test that makes its address valid.
#include "fault.h"

#include <hybridizer/cuda/streams.h>

__device__ __forceinline__ int load_plainly(const int *address) {
  int value;
  asm("ld.global.nc.b32 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
}

template <bool mended> __global__ void fill(int *results, int count, const int *table, int length, int at) {
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    results[i] = at + i >= length ? i : mended ? hyb::load_read_only(table + at) : load_plainly(table + at);
}

template <bool mended> bool is_right() {
  int *results = upload<int>({7, 7, 7});
  fill<mended><<<1, 1>>>(results, 3, upload<int>({5}), 1, 1 << 30);
  return holds(results, {0, 1, 2});
}

int main() {
  return judge(is_right<false>, is_right<true>);
}
