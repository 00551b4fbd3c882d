// ptxas turns the atomics of a warp into one where it takes the address to be the same in all lanes, and takes what
// follows from a loop's counter to be so. But lanes that have diverged can meet in different rounds of the loop, and
// then one lane's address gets the sum of all.
#include "fault.h"

// As in a kernel, a bad index ends the thread.
template <class T> struct Array {
  T *data;
  int length;

  __host__ __device__ T &operator[](int index) const {
#ifdef __CUDA_ARCH__
    if (unsigned(index) >= unsigned(length)) fail();
#endif
    return data[index];
  }
};

struct Data {
  Array<int> counts, flags, own;
  int rounds, amount;
};

template <bool mended> __host__ __device__ void add(int &count, int amount) {
#ifdef __CUDA_ARCH__
  atomicAdd(mended ? hyb::per_lane(&count) : &count, amount);
#else
  count += amount;
#endif
}

// Lanes that part at the return come back to the first loop at different times.
template <bool mended> __host__ __device__ void visit(const Data &data, int i) {
  for (int round = -data.rounds; round < 1; round++) {
    for (unsigned k = 0x7fffffff - data.rounds; int(k) > 0; k++)
      add<mended>(data.counts[int(0x80000000 - k)], data.amount);
    data.own[i] = round;
  }
  if ((data.flags[i] & 5) == 0) return;
  for (int k = 0; k < data.rounds; k++) {
    if (data.flags[k] > 90)
      data.own[i] = -data.amount;
    else
      data.own[i] -= data.flags[i];
    add<mended>(data.counts[data.counts.length - 1 - k], data.amount);
  }
  add<mended>(data.counts[i], 1000);
}

template <bool mended> __global__ void visit_all(Data data, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) visit<mended>(data, i);
}

template <bool mended> bool is_right() {
  srand(1);
  for (int trial = 0; trial < 200; trial++) {
    const int count = 100 + rand() % 900, rounds = rand() % 10;
    std::vector<int> counts(count), flags(count), own(count);
    for (int &flag : flags) flag = rand() % 256;
    const Data on_gpu = {{upload(counts), count}, {upload(flags), count}, {upload(own), count}, rounds, -2};
    const Data here = {{counts.data(), count}, {flags.data(), count}, {own.data(), count}, rounds, -2};
    for (int i = 0; i < count; i++) visit<false>(here, i);
    visit_all<mended><<<1, 32>>>(on_gpu, count);
    if (!holds(on_gpu.counts.data, counts)) return false;
  }
  return true;
}

int main() {
  return judge(is_right<false>, is_right<true>);
}
