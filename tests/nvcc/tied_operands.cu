// NVVM copies the end of a function into the branches before it. If an asm there has an operand that is both read and
// written, the copies lack the move that gives it its value.
#include "fault.h"

template <bool mended> __device__ __forceinline__ int hide(int value) {
  if (mended) return hyb::machinery::hidden(value);
  asm("" : "+r"(value));
  return value;
}

static __device__ __forceinline__ int load_unaligned(const int *address) {
  if (reinterpret_cast<uintptr_t>(address) % sizeof(int) == 0) return *address;
  uint8_t bytes[sizeof(int)];
  for (size_t i = 0; i < sizeof(int); i++) bytes[i] = reinterpret_cast<const volatile uint8_t *>(address)[i];
  int value;
  memcpy(&value, bytes, sizeof value);
  return value;
}

static __device__ __noinline__ void count(int *counter) {
  atomicAdd(counter, 1);
}

template <bool mended> __device__ __noinline__ int checked_index(const int *index, unsigned length, int *counts) {
  if (unsigned(load_unaligned(index)) < length) {
    count(counts);
    if (*counts != 7) return hide<mended>(load_unaligned(index));
  }
  count(counts + 1);
  counts[3] = 1;
  return 0;
}

template <bool mended> __global__ void read_index(const int *index, unsigned length, int *counts) {
  counts[2] = checked_index<mended>(index, length, counts);
}

template <bool mended> bool is_right() {
  int *counts = upload(std::vector<int>(4));
  read_index<mended><<<1, 1>>>(upload(std::vector<int>{12345}), 20000, counts);
  return holds(counts, std::vector<int>{1, 0, 12345, 0});
}

int main() {
  return judge(is_right<false>, is_right<true>);
}
