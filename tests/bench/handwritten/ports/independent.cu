// independent.cu: hashes, random numbers, look-ups and windows, a thread for each. What the C# allocates is a local.
#include "launch.cuh"
#include "random.cuh"
#include "sha256.cuh"

namespace {

__global__ void hash_messages(int count, const unsigned *blocks, unsigned *digests) {
  const int message = global_x();
  if (message >= count) return;
  unsigned w[rounds];
  for (int t = 0; t < block_words; t++) w[t] = blocks[message * block_words + t];
  for (int t = block_words; t < rounds; t++) w[t] = schedule(w, t);
  ShaState s;
  for (int t = 0; t < rounds; t++) s.mix(t, w[t]);
  const unsigned state[] = {s.a, s.b, s.c, s.d, s.e, s.f, s.g, s.h};
  for (int t = 0; t < digest_words; t++) digests[message * digest_words + t] = initial_word(t) + state[t];
}

__global__ void follow_paths(int paths, int steps, float *payoffs) {
  if (global_x() >= paths) return;
  PricePath path;
  uint4 bits = {};
  for (int step = 0; step < steps; step++) {
    // A step takes two of a block's four words.
    bits = step % 2 == 0 ? philox(global_x(), step / 2) : uint4{bits.z, bits.w};
    const float u = (bits.x >> 8) * 0x1p-24f, v = (bits.y >> 8) * 0x1p-24f;
    path.step(sqrtf(-2 * logf(1 - u)) * cosf(PricePath::tau * v));
  }
  payoffs[global_x()] = path.payoff(steps);
}

__global__ void throw_points(int seeds, int samples, int *hits) {
  int table[Subtractive<1>::entries];
  if (global_x() < seeds) hits[global_x()] = hits_in_circle<1>(table, global_x(), samples);
}

struct Link {
  int next, key;
  float price;
};

__global__ void follow_chains(int count, unsigned bucket_count, const int *keys, float *results, const int *buckets,
                              const Link *links) {
  const int i = global_x();
  if (i >= count) return;
  const int key = keys[i];
  int link = buckets[key % bucket_count] - 1;
  while (link >= 0 && links[link].key != key) link = links[link].next;
  results[i] = link < 0 ? -1 : links[link].price;
}

constexpr int most_window = 64;

__global__ void insert_windows(int n, int window, const int *values, int *medians) {
  const int i = global_x();
  if (i >= n) return;
  int sorted[most_window], count = 0;
  for (int k = 0; k < window; k++) {
    const int value = values[i + k];
    if (value <= 0) continue;
    int place = count++;
    for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  medians[i] = count == 0 ? 0 : sorted[count / 2];
}

__global__ void square_windows(int n, int window, const int *values, int *energies) {
  const int i = global_x();
  if (i >= n) return;
  int sum = 0;
  for (int k = 0; k < window; k++) {
    const int value = values[i + k];
    if (value > 0) sum += value * value;
  }
  energies[i] = sum;
}

} // namespace

extern "C" int sha256(Call call) {
  call.once([&] { return set_constant(sha_constants, call[2], call.stream); });
  return launch(hash_messages, each(call.size), call, call.size, call[0], call[1]);
}

extern "C" int asian_option(Call call) {
  return launch(follow_paths, each(call.size), call, call.size, call.numbers[0], call[0]);
}

extern "C" int count_hits(Call call) {
  return launch(throw_points, each(call.size), call, call.size, call.numbers[0], call[0]);
}

extern "C" int look_up(Call call) {
  return launch(follow_chains, each(call.size), call, call.size, call.numbers[0], call[0], call[1], call[2], call[3]);
}

extern "C" int median(Call call) {
  if (call.numbers[0] > most_window) return cudaErrorNotSupported;
  return launch(insert_windows, each(call.size), call, call.size, call.numbers[0], call[0], call[1]);
}

extern "C" int energy(Call call) {
  return launch(square_windows, each(call.size), call, call.size, call.numbers[0], call[0], call[1]);
}
