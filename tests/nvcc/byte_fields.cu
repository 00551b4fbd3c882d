// NVVM stops with "Broken function found" where __isLocal or __isShared is given the address of a byte in a struct.
// The plain form does not compile, so there is only the mended one.
#include "fault.h"

struct Holder {
  int id;
  unsigned char flag, bytes[8];
};

static __device__ bool is_local(const void *address) {
  return __isLocal(hyb::machinery::for_space_test(address));
}

static __device__ __noinline__ int count_local(Holder **holders, int index) {
  const Holder *holder = holders[index];
  return int(is_local(&holder->flag)) + int(is_local(&holder->bytes[index]));
}

__global__ void count_both(Holder *global, int *counts) {
  Holder local{};
  Holder *holders[] = {global, &local};
  counts[threadIdx.x] = count_local(holders, int(threadIdx.x));
}

int main() {
  int *counts = upload(std::vector<int>{-1, -1});
  count_both<<<1, 2>>>(upload(std::vector<Holder>(1)), counts);
  return holds(counts, std::vector<int>{0, 2}) ? EXIT_SUCCESS : EXIT_FAILURE;
}
