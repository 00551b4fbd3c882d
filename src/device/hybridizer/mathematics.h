// mathematics.h: Math and MathF. Each name has a float and a double form, from the C or CUDA math library.
#ifndef HYBRIDIZER_MATHEMATICS_H
#define HYBRIDIZER_MATHEMATICS_H

#include <hybridizer/arithmetic.h>

#include <math.h>

// For a function whose last bits differ between libraries. MinGW has some of its own, but .NET's are the UCRT's.
#ifdef __MINGW32__
#define HYB_IMPORT(T, name, ...) __attribute__((dllimport, const)) T ucrt_##name(__VA_ARGS__) noexcept asm(#name);
#define HYB_LIBRARY(name) ucrt_##name
#else
#define HYB_IMPORT(T, name, ...)
#define HYB_LIBRARY(name) ::name
#endif

#define HYB_EXACT_FUNCTION(name)                                                                                       \
  HYB_INLINE float name(float x) {                                                                                     \
    return ::name##f(x);                                                                                               \
  }                                                                                                                    \
  HYB_INLINE double name(double x) {                                                                                   \
    return ::name(x);                                                                                                  \
  }

#define HYB_UNARY_FUNCTION(name)                                                                                       \
  HYB_IMPORT(float, name##f, float)                                                                                    \
  HYB_IMPORT(double, name, double)                                                                                     \
  HYB_INLINE float name(float x) {                                                                                     \
    return HYB_LIBRARY(name##f)(at_run_time(x));                                                                       \
  }                                                                                                                    \
  HYB_INLINE double name(double x) {                                                                                   \
    return HYB_LIBRARY(name)(at_run_time(x));                                                                          \
  }

#define HYB_BINARY_FUNCTION(name, function)                                                                            \
  HYB_IMPORT(float, function##f, float, float)                                                                         \
  HYB_IMPORT(double, function, double, double)                                                                         \
  HYB_INLINE float name(float x, float y) {                                                                            \
    return HYB_LIBRARY(function##f)(at_run_time(x), at_run_time(y));                                                   \
  }                                                                                                                    \
  HYB_INLINE double name(double x, double y) {                                                                         \
    return HYB_LIBRARY(function)(at_run_time(x), at_run_time(y));                                                      \
  }

namespace hyb {

// An optimiser works out a function of a constant by itself, and often to other bits than the library gives a Debug
// build and .NET. So it is not shown the constant, though it can still move the call out of a loop.
#if defined(__CUDACC__) || defined(HYB_FAST_MATH)
template <class T> HYB_INLINE T at_run_time(T x) {
  return x;
}
#elif defined(HYB_MSVC)
template <class T> HYB_INLINE T at_run_time(volatile T x) {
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

HYB_UNARY_FUNCTION(acos)
HYB_UNARY_FUNCTION(acosh)
HYB_UNARY_FUNCTION(asin)
HYB_UNARY_FUNCTION(asinh)
HYB_UNARY_FUNCTION(atan)
HYB_UNARY_FUNCTION(atanh)
HYB_UNARY_FUNCTION(cbrt)
HYB_EXACT_FUNCTION(ceil)
HYB_UNARY_FUNCTION(cos)
HYB_UNARY_FUNCTION(cosh)
HYB_UNARY_FUNCTION(exp)
HYB_EXACT_FUNCTION(floor)
HYB_UNARY_FUNCTION(log)
HYB_UNARY_FUNCTION(log10)
HYB_UNARY_FUNCTION(log2)
HYB_EXACT_FUNCTION(rint)
HYB_UNARY_FUNCTION(sin)
HYB_UNARY_FUNCTION(sinh)
#if defined(__MINGW32__) && !defined(__OPTIMIZE__)
// The call is left, and MinGW's own function rounds twice.
HYB_UNARY_FUNCTION(sqrt)
#else
HYB_EXACT_FUNCTION(sqrt)
#endif
HYB_UNARY_FUNCTION(tan)
HYB_UNARY_FUNCTION(tanh)
HYB_EXACT_FUNCTION(trunc)
HYB_BINARY_FUNCTION(atan2, atan2)
HYB_BINARY_FUNCTION(library_pow, pow)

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
    asm("abs.f64 %0, %1;" : "=d"(x) : "d"(x));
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

#undef HYB_IMPORT
#undef HYB_LIBRARY
#undef HYB_EXACT_FUNCTION
#undef HYB_UNARY_FUNCTION
#undef HYB_BINARY_FUNCTION

#endif
