// mathematics.h: Math and MathF. Each name has a float and a double form, from the C or CUDA math library.
#ifndef HYBRIDIZER_MATHEMATICS_H
#define HYBRIDIZER_MATHEMATICS_H

#include <hybridizer/arithmetic.h>

#include <math.h>

// `pass` is what each argument goes through, if anything.
#define HYB_UNARY_FUNCTION(name, pass)                                                                                 \
  HYB_INLINE float name(float x) {                                                                                     \
    return ::name##f(pass(x));                                                                                         \
  }                                                                                                                    \
  HYB_INLINE double name(double x) {                                                                                   \
    return ::name(pass(x));                                                                                            \
  }

#define HYB_BINARY_FUNCTION(name, function, pass)                                                                      \
  HYB_INLINE float name(float x, float y) {                                                                            \
    return ::function##f(pass(x), pass(y));                                                                            \
  }                                                                                                                    \
  HYB_INLINE double name(double x, double y) {                                                                         \
    return ::function(pass(x), pass(y));                                                                               \
  }

namespace hyb {

// An optimiser works out a function of a constant by itself, and often to other bits than the library gives a Debug
// build and .NET. So it is not shown the constant, though it can still move the call out of a loop.
#if defined(__CUDACC__) || defined(HYB_FAST_MATH)
template <class T> HYB_INLINE T at_run_time(T x) {
  return x;
}
#else
template <class T> __attribute__((const, noinline)) T conceal_constant(T x) {
  asm("" : "+m"(x));
  return x;
}

template <class T> HYB_INLINE T at_run_time(T x) {
  return __builtin_constant_p(x) ? conceal_constant(x) : x;
}
#endif

HYB_UNARY_FUNCTION(acos, at_run_time)
HYB_UNARY_FUNCTION(acosh, at_run_time)
HYB_UNARY_FUNCTION(asin, at_run_time)
HYB_UNARY_FUNCTION(asinh, at_run_time)
HYB_UNARY_FUNCTION(atan, at_run_time)
HYB_UNARY_FUNCTION(atanh, at_run_time)
HYB_UNARY_FUNCTION(cbrt, at_run_time)
HYB_UNARY_FUNCTION(ceil, )
HYB_UNARY_FUNCTION(cos, at_run_time)
HYB_UNARY_FUNCTION(cosh, at_run_time)
HYB_UNARY_FUNCTION(exp, at_run_time)
HYB_UNARY_FUNCTION(floor, )
HYB_UNARY_FUNCTION(log, at_run_time)
HYB_UNARY_FUNCTION(log10, at_run_time)
HYB_UNARY_FUNCTION(log2, at_run_time)
HYB_UNARY_FUNCTION(rint, )
HYB_UNARY_FUNCTION(sin, at_run_time)
HYB_UNARY_FUNCTION(sinh, at_run_time)
HYB_UNARY_FUNCTION(sqrt, )
HYB_UNARY_FUNCTION(tan, at_run_time)
HYB_UNARY_FUNCTION(tanh, at_run_time)
HYB_UNARY_FUNCTION(trunc, )
HYB_BINARY_FUNCTION(atan2, atan2, at_run_time)
HYB_BINARY_FUNCTION(library_pow, pow, at_run_time)

#if defined(__CUDA_ARCH__) && !defined(HYB_FAST_MATH)
// ptxas forgets that abs.f32 can give NaN, and so takes |x| >= 0 for true.
HYB_INLINE float copysign(float x, float y) {
  return with_sign(x, y);
}
HYB_INLINE float fabs(float x) {
  return copysign(x, 0.0f);
}
#else
HYB_INLINE float copysign(float x, float y) {
  return ::copysignf(x, y);
}
HYB_INLINE float fabs(float x) {
  return ::fabsf(x);
}
#endif

HYB_INLINE double copysign(double x, double y) {
  return ::copysign(x, y);
}
HYB_INLINE double fabs(double x) {
#ifdef __CUDA_ARCH__
  if constexpr (nvcc::invents_absolute_values) {
    asm("abs.f64 %0, %0;" : "+d"(x));
    return x;
  }
#endif
  return ::fabs(x);
}

// NaN wins, and -0 is below 0.
#ifdef __CUDA_ARCH__
#define HYB_EXTREME(name, instruction, comparison, join)                                                               \
  template <class T> HYB_INLINE T name(T x, T y) {                                                                     \
    T result;                                                                                                          \
    if constexpr (sizeof(T) == 8) {                                                                                    \
      asm(instruction ".f64 %0, %1, %2;" : "=d"(result) : "d"(x), "d"(y));                                             \
    } else if constexpr (__CUDA_ARCH__ < 800) {                                                                        \
      asm(instruction ".f32 %0, %1, %2;" : "=f"(result) : "f"(x), "f"(y));                                             \
    } else {                                                                                                           \
      asm(instruction ".NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(x), "f"(y));                                         \
      return result;                                                                                                   \
    }                                                                                                                  \
    return x != x || y != y ? T(NAN) : result;                                                                         \
  }
#else
// The branch is seldom taken, so a running maximum waits for one instruction.
#define HYB_EXTREME(name, instruction, comparison, join)                                                               \
  template <class T> HYB_INLINE T name(T x, T y) {                                                                     \
    if (__builtin_expect(__builtin_islessgreater(x, y), true)) return x comparison y ? x : y;                          \
    using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;                                               \
    return x == y ? bit_cast<T>(bit_cast<Word>(x) join bit_cast<Word>(y)) : x + y;                                     \
  }
#endif
HYB_EXTREME(maximum, "max", >, &)
HYB_EXTREME(minimum, "min", <, |)
#undef HYB_EXTREME

// Squares are too common to cost a call.
template <class T> HYB_INLINE T pow(T x, T y) {
  return y == 2 ? x * x : library_pow(x, y);
}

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
