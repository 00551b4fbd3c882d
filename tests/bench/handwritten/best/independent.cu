// independent.cu: random numbers, look-ups and windows, by the algorithms that suit a GPU.
#include "launch.cuh"
#include "random.cuh"

namespace {

// Box and Muller's method gives two normal numbers for two words, and both are used.
__device__ void step_twice(PricePath &path, unsigned first, unsigned second) {
  const float length = sqrtf(-2 * logf(first * 0x1p-32f + 0x1p-33f));
  float sine, cosine;
  __sincosf(second * (0x1p-32f * PricePath::tau), &sine, &cosine);
  path.step(length * sine);
  path.step(length * cosine);
}

__global__ void follow_paths(int paths, int steps, float *payoffs) {
  if (global_x() >= paths) return;
  PricePath path;
  for (int block = 0; block < steps / 4; block++) {
    const uint4 bits = philox(global_x(), block);
    step_twice(path, bits.x, bits.y);
    step_twice(path, bits.z, bits.w);
  }
  payoffs[global_x()] = path.payoff(steps);
}

__device__ bool is_in_circle(unsigned first, unsigned second) {
  const double x = first * 0x1p-32, y = second * 0x1p-32;
  return x * x + y * y < 1;
}

__global__ void throw_points(int streams, int samples, int *hits) {
  if (global_x() >= streams) return;
  int inside = 0;
  for (int block = 0; block < samples / 2; block++) {
    const uint4 bits = philox(global_x(), block);
    inside += is_in_circle(bits.x, bits.y) + is_in_circle(bits.z, bits.w);
  }
  hits[global_x()] = inside;
}

struct __align__(8) Slot {
  int key;
  float price;
};

// The number of slots is a power of two, and a key of 0 marks an empty one.
__global__ void probe(int count, int slot_count, const int *__restrict__ keys, float *__restrict__ results,
                      const Slot *__restrict__ slots) {
  const int i = global_x();
  if (i >= count) return;
  const int key = keys[i];
  int place = key * 2654435761U >> 8;
  Slot slot;
  do slot = slots[place++ & (slot_count - 1)];
  while (slot.key != key && slot.key != 0);
  results[i] = slot.key != 0 ? slot.price : -1;
}

constexpr int window_bits = 5, window = 1 << window_bits;

// Sorts the whole window by a bitonic network in registers. The positive values are then its last.
__global__ void sort_windows(int n, const int *__restrict__ values, int *__restrict__ medians) {
  const int first = global_x();
  if (first >= n) return;
  int own[window], positive = 0, median = 0;
#pragma unroll
  for (int i = 0; i < window; i++) {
    own[i] = values[first + i];
    positive += own[i] > 0;
  }
#pragma unroll
  for (int stage = 1; stage <= window_bits; stage++) {
#pragma unroll
    for (int bit = window_bits - 1; bit >= 0; bit--) {
#pragma unroll
      for (int i = 0; i < window; i++) {
        const int partner = i ^ 1 << bit;
        if (bit >= stage || partner < i) continue;
        const int low = min(own[i], own[partner]), high = max(own[i], own[partner]);
        const bool descends = i >> stage & 1;
        own[i] = descends ? high : low;
        own[partner] = descends ? low : high;
      }
    }
  }
#pragma unroll
  for (int i = 0; i < window; i++)
    if (i == window - positive + positive / 2) median = own[i];
  medians[first] = median;
}

__device__ int energy_of(int value) {
  return max(value, 0) * value;
}

// Four windows for each thread. Each after the first drops a term and gains one.
__global__ void slide_windows(int quads, const int4 *__restrict__ values, int4 *__restrict__ energies) {
  const int first = global_x();
  if (first >= quads) return;
  int4 sums = {};
#pragma unroll
  for (int i = 0; i < window / 4; i++) {
    const int4 quad = values[first + i];
    sums.x += energy_of(quad.x) + energy_of(quad.y) + energy_of(quad.z) + energy_of(quad.w);
  }
  const int4 dropped = values[first], gained = values[first + window / 4];
  sums.y = sums.x + energy_of(gained.x) - energy_of(dropped.x);
  sums.z = sums.y + energy_of(gained.y) - energy_of(dropped.y);
  sums.w = sums.z + energy_of(gained.z) - energy_of(dropped.z);
  energies[first] = sums;
}

} // namespace

extern "C" int asian_option_by_fours(Call call) {
  if (call.numbers[0] % 4 != 0) return cudaErrorNotSupported;
  return launch(follow_paths, each(call.size), call, call.size, call.numbers[0], call[0]);
}

extern "C" int count_hits_by_philox(Call call) {
  if (call.numbers[0] % 2 != 0) return cudaErrorNotSupported;
  return launch(throw_points, each(call.size), call, call.size, call.numbers[0], call[0]);
}

extern "C" int look_up_by_probing(Call call) {
  return launch(probe, each(call.size), call, call.size, call.numbers[1], call[0], call[1], call[4]);
}

extern "C" int median_by_network(Call call) {
  if (call.numbers[0] != window) return cudaErrorNotSupported;
  return launch(sort_windows, each(call.size), call, call.size, call[0], call[1]);
}

extern "C" int energy_sliding(Call call) {
  if (call.numbers[0] != window || call.size % 4 != 0) return cudaErrorNotSupported;
  return launch(slide_windows, each(call.size / 4), call, call.size / 4, call[0], call[1]);
}
