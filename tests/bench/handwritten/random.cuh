// random.cuh: the generators of HybRandom and of a seeded System.Random, and what the workloads draw from them.
#ifndef BENCH_RANDOM_CUH
#define BENCH_RANDOM_CUH

#include <climits>

// One block of a stream of Philox4x32-10, with the workloads' seed.
__device__ inline uint4 philox(unsigned stream, unsigned block) {
  uint2 key = {42, 0};
  uint4 words = {block, 0, stream, 0};
#pragma unroll
  for (int round = 0; round < 10; round++) {
    const unsigned long long low = 0xD2511F53ULL * words.x, high = 0xCD9E8D57ULL * words.z;
    words = {unsigned(high >> 32) ^ words.y ^ key.x, unsigned(high), unsigned(low >> 32) ^ words.w ^ key.y,
             unsigned(low)};
    key = {key.x + 0x9E3779B9, key.y + 0xBB67AE85};
  }
  return words;
}

// As in workloads/irregular/AsianOption.cs.
struct PricePath {
  static constexpr float strike = 100, drift = 0.0002f, volatility = 0.02f, tau = 6.283185307f;
  float price = strike, sum = 0;

  __device__ void step(float normal) {
    price *= expf(drift + volatility * normal);
    sum += price;
  }

  __device__ float payoff(int steps) const {
    return fmaxf(sum / steps - strike, 0);
  }
};

// Knuth's subtractive generator. The entries of its table are from 1 to `lag`, and lie `Stride` integers apart.
template <int Stride> class Subtractive {
  static constexpr int lag = 55;
  int *table;
  int first = 0, second = 21;

  __device__ int &at(int index) {
    return table[index * Stride];
  }

  __device__ static int wrap(int difference) {
    return difference < 0 ? difference + INT_MAX : difference;
  }

public:
  static constexpr int entries = lag + 1;

  __device__ Subtractive(int *table, int seed) : table(table) {
    int previous = 161803398 - seed, current = 1;
    at(lag) = previous;
    for (int i = 1; i < lag; i++) {
      at(21 * i % lag) = current;
      const int following = wrap(previous - current);
      previous = current;
      current = following;
    }
    for (int pass = 0; pass < 4; pass++)
      for (int i = 1; i <= lag; i++) at(i) = wrap(at(i) - at(1 + (i + 30) % lag));
  }

  __device__ double draw() {
    if (++first > lag) first = 1;
    if (++second > lag) second = 1;
    int difference = at(first) - at(second);
    if (difference == INT_MAX) difference--;
    const int value = wrap(difference);
    at(first) = value;
    return value * (1.0 / INT_MAX);
  }
};

// As in workloads/allocating/RandomPi.cs.
template <int Stride> __device__ int hits_in_circle(int *table, int seed, int samples) {
  Subtractive<Stride> random(table, seed);
  int inside = 0;
  for (int sample = 0; sample < samples; sample++) {
    const double x = random.draw(), y = random.draw();
    if (x * x + y * y < 1) inside++;
  }
  return inside;
}

#endif
