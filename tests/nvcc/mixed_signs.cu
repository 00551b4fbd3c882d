// Where a branch on `a < b` leads straight to another on the same two 32-bit registers, ptxas drops the second whatever
// their signs. So a negative index passes its check.
#include "fault.h"

template <bool mended> __global__ void look_up(int *result, const int *a, int length) {
  const int i = a[0];
  const bool is_less = mended ? hyb::less(i, length) : i < length;
  const bool is_valid = mended ? hyb::less(unsigned(i), unsigned(length)) : unsigned(i) < unsigned(length);
  *result = is_less ? (is_valid ? a[1] : (fail(), 0)) : a[2 * i + 5];
}

template <bool mended> bool is_right() {
  int *result = upload<int>({0});
  look_up<mended><<<1, 1>>>(result, upload<int>({-1, 2, 3}), 3);
  return holds(result, {0});
}

int main() {
  return judge(is_right<false>, is_right<true>);
}
