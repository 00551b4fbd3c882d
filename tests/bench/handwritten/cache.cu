// cache.cu: what comes before each timed launch.
#include "launch.cuh"

namespace {

__global__ void read_all(int count, int4 *zeros) {
  int bits = 0;
  for (int i = global_x(); i < count; i += grid_threads()) {
    const int4 quad = zeros[i];
    bits |= quad.x | quad.y | quad.z | quad.w;
  }
  // Never true, but without it the loads would go.
  if (bits != 0) zeros->x = bits;
}

} // namespace

// Reads 1 GiB, which leaves nothing of a workload in L2.
extern "C" int empty_cache(Call call) {
  constexpr int count = (1 << 30) / sizeof(int4);
  static int4 *const zeros = allocate<int4>(count);
  return launch(read_all, whole_gpu(), call, count, zeros);
}
