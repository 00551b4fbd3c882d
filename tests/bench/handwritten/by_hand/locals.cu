// locals.cu: a thread's own arrays in registers or in shared memory.
#include "launch.cuh"
#include "random.cuh"
#include "sha256.cuh"

namespace {

__global__ void hash_unrolled(int count, const uint4 *__restrict__ blocks, uint4 *__restrict__ digests) {
  const int message = global_x();
  if (message >= count) return;
  unsigned w[rounds];
#pragma unroll
  for (int t = 0; t < block_words; t += 4) {
    const uint4 quad = blocks[block_words / 4 * message + t / 4];
    w[t] = quad.x, w[t + 1] = quad.y, w[t + 2] = quad.z, w[t + 3] = quad.w;
  }
  ShaState s;
#pragma unroll
  for (int t = 0; t < rounds; t++) {
    if (t >= block_words) w[t] = schedule(w, t);
    s.mix(t, w[t]);
  }
  const ShaState start;
  digests[2 * message] = {s.a + start.a, s.b + start.b, s.c + start.c, s.d + start.d};
  digests[2 * message + 1] = {s.e + start.e, s.f + start.f, s.g + start.g, s.h + start.h};
}

constexpr int generators = 128;

// The tables of a block's generators are interleaved, so that a warp's accesses fall in different banks.
__global__ void throw_points(int seeds, int samples, int *hits) {
  __shared__ int tables[Subtractive<generators>::entries * generators];
  if (global_x() < seeds) hits[global_x()] = hits_in_circle<generators>(tables + threadIdx.x, global_x(), samples);
}

} // namespace

extern "C" int sha256_unrolled(Call call) {
  call.once([&] { return set_constant(sha_constants, call[2], call.stream); });
  return launch(hash_unrolled, each(call.size), call, call.size, call[0], call[1]);
}

extern "C" int count_hits_shared(Call call) {
  return launch(throw_points, each(call.size, generators), call, call.size, call.numbers[0], call[0]);
}
