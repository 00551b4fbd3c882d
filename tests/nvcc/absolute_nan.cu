// ptxas forgets that abs.f32 can give NaN, and takes the result to be greater than any negative number.
#include "fault.h"

#include <math.h>

template <bool mended> __global__ void compare(int *results, const float *values) {
  const float x = values[0], y = values[1];
  results[0] = (mended ? hyb::with_sign(x, 0) : fabsf(x)) > -1;
  // From compute capability 10.0 on, NVVM makes abs.f32 of this.
  const float written_out = y > 0 ? y : 0 - y;
  results[1] = mended ? hyb::greater(written_out, -1.0f) : written_out > -1;
}

template <bool mended> bool is_right() {
  int *results = upload<int>({7, 7});
  compare<mended><<<1, 1>>>(results, upload<float>({NAN, NAN}));
  return holds(results, {0, 0});
}

int main() {
  return judge(is_right<false>, is_right<true>);
}
