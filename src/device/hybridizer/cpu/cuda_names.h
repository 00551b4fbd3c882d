// cpu/cuda_names.h: the names that nvcc gives every kernel, for users' intrinsics and headers on CPU flavors.
// Functions are templates, so that a user's header, or a newer C library, may define the same names.
#ifndef HYBRIDIZER_CPU_CUDA_NAMES_H
#define HYBRIDIZER_CPU_CUDA_NAMES_H

#include <hybridizer/cpu/thread.h>
#include <math.h>
#include <time.h>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, bugprone-macro-parentheses): CUDA's names
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline

// glibc declares these names but does not export them, so no function of ours could be chosen instead.
#define __cosf(x) cosf(x)
#define __exp10f(x) powf(10, x)
#define __expf(x) expf(x)
#define __log10f(x) log10f(x)
#define __log2f(x) log2f(x)
#define __logf(x) logf(x)
#define __powf(x, y) powf(x, y)
#define __sincosf(x, sine, cosine) sincosf(x, sine, cosine)
#define __sinf(x) sinf(x)
#define __tanf(x) tanf(x)

#define HYB_VECTOR_TYPES(name, T)                                                                                      \
  struct name##2 {                                                                                                     \
    T x, y;                                                                                                            \
  };                                                                                                                   \
  struct name##3 {                                                                                                     \
    T x, y, z;                                                                                                         \
  };                                                                                                                   \
  struct name##4 {                                                                                                     \
    T x, y, z, w;                                                                                                      \
  };                                                                                                                   \
  template <int = 0> name##2 make_##name##2(T x, T y) {                                                                \
    return {x, y};                                                                                                     \
  }                                                                                                                    \
  template <int = 0> name##3 make_##name##3(T x, T y, T z) {                                                           \
    return {x, y, z};                                                                                                  \
  }                                                                                                                    \
  template <int = 0> name##4 make_##name##4(T x, T y, T z, T w) {                                                      \
    return {x, y, z, w};                                                                                               \
  }

HYB_VECTOR_TYPES(char, signed char)
HYB_VECTOR_TYPES(uchar, unsigned char)
HYB_VECTOR_TYPES(short, short)
HYB_VECTOR_TYPES(ushort, unsigned short)
HYB_VECTOR_TYPES(int, int)
HYB_VECTOR_TYPES(uint, unsigned)
HYB_VECTOR_TYPES(long, int64_t)
HYB_VECTOR_TYPES(ulong, uint64_t)
HYB_VECTOR_TYPES(float, float)
HYB_VECTOR_TYPES(double, double)
#undef HYB_VECTOR_TYPES

namespace hyb::machinery {

template <class T, class Change> T update_atomically(T *address, Change change) {
  T old, updated;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  do updated = change(old);
  while (!__atomic_compare_exchange(address, &old, &updated, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  return old;
}

template <class T> T wrapping_sum(T left, T right) {
  if constexpr (std::is_integral_v<T>)
    left = T(uint64_t(left) + uint64_t(right));
  else
    left += right;
  return left;
}

// Newton's method on the logarithm, which is concave, so that steps from above the root only ever go down.
inline double solve_erfc(double value) {
  if (value > 1) return -solve_erfc(2 - value);
  if (value == 0) return HUGE_VAL;
  constexpr long double two_over_root_pi = 1.128379167095512573896158903121545172L;
  const long double goal = logl(value);
  long double x = sqrtl(-goal);
  for (int step = 0; step < 7; step++) x += (logl(erfcl(x)) - goal) * erfcl(x) * expl(x * x) / two_over_root_pi;
  return static_cast<double>(x);
}

} // namespace hyb::machinery

#define HYB_ATOMIC_NAME(name, change)                                                                                  \
  template <class T> T name(T *address, std::common_type_t<T> value) {                                                 \
    return hyb::machinery::update_atomically(address, [=]([[maybe_unused]] T old) -> T { return change; });            \
  }

HYB_ATOMIC_NAME(atomicAdd, hyb::machinery::wrapping_sum(old, value))
HYB_ATOMIC_NAME(atomicSub, T(std::make_unsigned_t<T>(old) - std::make_unsigned_t<T>(value)))
HYB_ATOMIC_NAME(atomicExch, value)
HYB_ATOMIC_NAME(atomicMin, value < old ? value : old)
HYB_ATOMIC_NAME(atomicMax, value > old ? value : old)
HYB_ATOMIC_NAME(atomicAnd, (old & value))
HYB_ATOMIC_NAME(atomicOr, old | value)
HYB_ATOMIC_NAME(atomicXor, old ^ value)
HYB_ATOMIC_NAME(atomicInc, old >= value ? 0 : old + 1)
HYB_ATOMIC_NAME(atomicDec, old == 0 || old > value ? value : old - 1)
#undef HYB_ATOMIC_NAME

template <class T> T atomicCAS(T *address, std::common_type_t<T> expected, std::common_type_t<T> value) {
  __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return expected;
}

// clang-format off
template <int = 0> float rsqrtf(float x) { return 1 / sqrtf(x); }
template <int = 0> double rsqrt(double x) { return 1 / sqrt(x); }
template <int = 0> float erfcinvf(float x) { return static_cast<float>(hyb::machinery::solve_erfc(x)); }
template <int = 0> double erfcinv(double x) { return hyb::machinery::solve_erfc(x); }
template <int = 0> float __fdividef(float x, float y) { return x / y; }
template <int = 0> float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
template <int = 0> int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
template <int = 0> unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
template <int = 0> float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
template <int = 0> float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
template <int = 0> long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
template <int = 0> double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
template <int = 0> int __popc(unsigned x) { return __builtin_popcount(x); }
template <int = 0> int __clz(int x) { return x == 0 ? 32 : __builtin_clz(static_cast<unsigned>(x)); }
template <int = 0> int __ffs(int x) { return __builtin_ffs(x); }
template <int = 0> long long clock64() { return clock(); }
template <int = 0> void __threadfence() { hyb::memory_fence(); }
template <int = 0> void __threadfence_block() { hyb::memory_fence(); }
template <class T> T __ldg(const T *address) { return *address; }
// clang-format on

template <int = 0> [[noreturn]] void __trap() {
  throw hyb::machinery::Trap{hyb::machinery::Trap::asked};
}

// A program that draws through a surface still builds for the CPU, where its other kernels run.
using cudaSurfaceObject_t = unsigned long long;

template <class... Arguments> [[noreturn]] void surf2Dwrite(Arguments...) {
  throw hyb::machinery::Trap{hyb::machinery::Trap::surface};
}

template <class... Arguments> [[noreturn]] void surf2Dread(Arguments...) {
  throw hyb::machinery::Trap{hyb::machinery::Trap::surface};
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, bugprone-macro-parentheses)

#endif
