// ptxas widens the result of neg.s16 without wrapping it, so -(-32768) comes out as 32768.
#include "fault.h"

template <bool mended> __global__ void negate(int *results, const short *values) {
  const int negative = -(mended ? hyb::widen<int>(values[0]) : values[0]);
  results[0] = mended ? hyb::narrow<short>(negative) : short(negative);
  // From compute capability 10.0 on, NVVM also makes neg.s16 of this.
  results[1] = int(-unsigned(mended ? hyb::widen<int>(values[1]) : values[1]) << 16) >> 16;
}

template <bool mended> bool is_right() {
  int *results = upload<int>({0, 0});
  negate<mended><<<1, 1>>>(results, upload<short>({-32768, -32768}));
  return holds(results, {-32768, -32768});
}

int main() {
  return judge(is_right<false>, is_right<true>);
}
