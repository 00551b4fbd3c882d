// NVVM's alias analysis widens the factor -3 of a 32-bit index without its sign. So it takes the second store to be at
// or above a[9], and does not load a[3] again.
#include "fault.h"

template <bool mended> __global__ void store_twice(int *a, int *seen, int m) {
  const int index = 9 - 3 * (m & 3);
  a[3] = 1;
  a[mended ? hyb::as_whole(index) : index] = 10;
  *seen = a[3];
}

template <bool mended> bool is_right() {
  int *seen = upload<int>({0});
  store_twice<mended><<<1, 1>>>(upload(std::vector<int>(10)), seen, 2);
  return holds(seen, {10});
}

int main() {
  return judge(is_right<false>, is_right<true>);
}
