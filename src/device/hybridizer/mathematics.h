// mathematics.h: Math and MathF. Each name has a float and a double form, from the C or CUDA math library.
#ifndef HYBRIDIZER_MATHEMATICS_H
#define HYBRIDIZER_MATHEMATICS_H

#include <hybridizer/basics.h>

#include <math.h>

#define HYB_UNARY_FUNCTION(name)                                                                                       \
  HYB_INLINE float name(float x) {                                                                                     \
    return ::name##f(x);                                                                                               \
  }                                                                                                                    \
  HYB_INLINE double name(double x) {                                                                                   \
    return ::name(x);                                                                                                  \
  }

#define HYB_BINARY_FUNCTION(name)                                                                                      \
  HYB_INLINE float name(float x, float y) {                                                                            \
    return ::name##f(x, y);                                                                                            \
  }                                                                                                                    \
  HYB_INLINE double name(double x, double y) {                                                                         \
    return ::name(x, y);                                                                                               \
  }

namespace hyb {

HYB_UNARY_FUNCTION(acos)
HYB_UNARY_FUNCTION(acosh)
HYB_UNARY_FUNCTION(asin)
HYB_UNARY_FUNCTION(asinh)
HYB_UNARY_FUNCTION(atan)
HYB_UNARY_FUNCTION(atanh)
HYB_UNARY_FUNCTION(cbrt)
HYB_UNARY_FUNCTION(ceil)
HYB_UNARY_FUNCTION(cos)
HYB_UNARY_FUNCTION(cosh)
HYB_UNARY_FUNCTION(exp)
HYB_UNARY_FUNCTION(fabs)
HYB_UNARY_FUNCTION(floor)
HYB_UNARY_FUNCTION(log)
HYB_UNARY_FUNCTION(log10)
HYB_UNARY_FUNCTION(log2)
HYB_UNARY_FUNCTION(rint)
HYB_UNARY_FUNCTION(sin)
HYB_UNARY_FUNCTION(sinh)
HYB_UNARY_FUNCTION(sqrt)
HYB_UNARY_FUNCTION(tan)
HYB_UNARY_FUNCTION(tanh)
HYB_UNARY_FUNCTION(trunc)
HYB_BINARY_FUNCTION(atan2)
HYB_BINARY_FUNCTION(copysign)
HYB_BINARY_FUNCTION(pow)

HYB_INLINE float fma(float x, float y, float z) {
  return ::fmaf(x, y, z);
}
HYB_INLINE double fma(double x, double y, double z) {
  return ::fma(x, y, z);
}

// C libraries differ on what zero and NaN give.
HYB_INLINE int32_t ilogb(double x) {
  return x == 0 ? INT32_MIN : x != x ? INT32_MAX : ::ilogb(x);
}

} // namespace hyb

#undef HYB_UNARY_FUNCTION
#undef HYB_BINARY_FUNCTION

#endif
