// NVVM derives one address from another by the difference of the constant terms of their indices, in 64 bits. Here the
// second term has wrapped around, so it reads 16 GiB below the array.
// `-Xcicc --Xllc -Xcicc -do-scev-cgp=0` turns that step off.
#include "fault.h"

template <bool mended> __global__ void multiply(int *product, const int *a, unsigned k) {
  const unsigned index = mended ? hyb::as_whole(0x7fffffffU - k) : 0x7fffffffU - k;
  *product = a[int(index)] * a[int(index + 3)];
}

template <bool mended> bool is_right() {
  int *product = upload<int>({0});
  multiply<mended><<<1, 1>>>(product, upload<int>({2, 3, 5, 7}), 0x7fffffffU);
  return holds(product, {14});
}

int main() {
  return judge(is_right<false>, is_right<true>);
}
