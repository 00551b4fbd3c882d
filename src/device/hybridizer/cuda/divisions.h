// cuda/divisions.h: dividing 32-bit numbers that are not negative by way of a reciprocal: see the transcoder's
// tuning/divisions.h.
#ifndef HYBRIDIZER_CUDA_DIVISIONS_H
#define HYBRIDIZER_CUDA_DIVISIONS_H

#include <hybridizer/basics.h>

namespace hyb {

// The check for a divisor of 0 comes later.
template <class T> HYB_INLINE T reciprocal_of(T divisor) {
  return T(UINT32_MAX / max(uint32_t(divisor), 1U));
}

// The estimate falls short of the exact quotient by less than dividend / 2^32, so by at most 1 once it is rounded.
template <class T> HYB_INLINE T quotient_by(T dividend, T divisor, T reciprocal) {
  const uint32_t estimate = __umulhi(uint32_t(dividend), uint32_t(reciprocal));
  return T(estimate + (uint32_t(dividend) - estimate * uint32_t(divisor) >= uint32_t(divisor) ? 1 : 0));
}

template <class T> HYB_INLINE T remainder_by(T dividend, T divisor, T reciprocal) {
  const uint32_t rest = uint32_t(dividend) - __umulhi(uint32_t(dividend), uint32_t(reciprocal)) * uint32_t(divisor);
  return T(min(rest, rest - uint32_t(divisor)));
}

} // namespace hyb

#endif
