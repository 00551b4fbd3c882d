// ptxas takes a counter with a constant step never to wrap around. This one goes 0, 0x55555556, 0xaaaaaaac, 2 and so
// on, but ptxas keeps only the first round.
#include "fault.h"

template <bool mended> __global__ void add_up(unsigned *result, const unsigned *values, unsigned enough) {
  unsigned sum = 0;
  for (unsigned k = 0; mended ? hyb::less(hyb::uncounted(k), 0xfffffffaU) : k < 0xfffffffaU; k += 0x55555556U) {
    sum += values[k & 63];
    if (sum > enough) break;
  }
  *result = sum;
}

template <bool mended> bool is_right() {
  unsigned *result = upload<unsigned>({0});
  add_up<mended><<<1, 1>>>(result, upload(std::vector<unsigned>(64, 1)), 9);
  return holds(result, {10});
}

int main() {
  return judge(is_right<false>, is_right<true>);
}
