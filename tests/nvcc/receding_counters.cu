// NVVM counts the rounds of a loop that goes on while `k <= limit` by dividing the distance to the limit by the step,
// also if the step leads away from the limit. With a known distance it then keeps only the first round.
// `-Xcicc --Xopt -Xcicc -track-trip-count-more=0` turns that analysis off.
#include "fault.h"

template <bool mended> __global__ void count_down(int *seen, int last) {
  for (int k = last; k >= 0; k--) {
    if (mended ? hyb::greater(k, last) : k > last) break;
    seen[k] += 1;
  }
}

template <bool mended> bool is_right() {
  int *seen = upload<int>({0, 0, 0, 0});
  count_down<mended><<<1, 1>>>(seen, 3);
  return holds(seen, {1, 1, 1, 1});
}

int main() {
  return judge(is_right<false>, is_right<true>);
}
