// sha256.cuh: SHA-256's schedule and round.
#ifndef BENCH_SHA256_CUH
#define BENCH_SHA256_CUH

constexpr int block_words = 16, digest_words = 8, rounds = 64;

// A word for each round, then the initial state.
static __constant__ unsigned sha_constants[rounds + digest_words];

__device__ inline unsigned rotate(unsigned word, int right) {
  return word >> right | word << (32 - right);
}

__device__ inline unsigned schedule(const unsigned *w, int t) {
  return w[t - 16] + (rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 7] +
         (rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ w[t - 2] >> 10);
}

__device__ inline unsigned initial_word(int index) {
  return sha_constants[rounds + index];
}

struct ShaState {
  unsigned a = initial_word(0), b = initial_word(1), c = initial_word(2), d = initial_word(3);
  unsigned e = initial_word(4), f = initial_word(5), g = initial_word(6), h = initial_word(7);

  __device__ void mix(int t, unsigned word) {
    const unsigned first =
        h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + (sha_constants[t] + word);
    const unsigned second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    *this = {first + second, a, b, c, d + first, e, f, g};
  }
};

#endif
