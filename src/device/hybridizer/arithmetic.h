// arithmetic.h: .NET's results where C++ leaves them undefined.
#ifndef HYBRIDIZER_ARITHMETIC_H
#define HYBRIDIZER_ARITHMETIC_H

#include <hybridizer/basics.h>

#ifdef __CUDACC__
#include <hybridizer/cuda/workarounds.h>
#endif

#include <math.h>
#include <string.h>
#include <type_traits>

namespace hyb {

#ifndef __CUDACC__
// Only nvcc needs the operands of comparisons hidden.
template <class T> HYB_INLINE T compared(T value) {
  return value;
}
#endif

// What C++ computes in, once small integers are widened.
template <class A, class B = A> using Common = decltype(A{} + B{});
template <class A, class B = A> using Bits = std::make_unsigned_t<Common<A, B>>;

template <class T> constexpr T largest = T(std::make_unsigned_t<T>(-1) >> (std::is_signed_v<T> ? 1 : 0));
template <class T> constexpr T smallest = T(~largest<T>);

template <class T> HYB_INLINE bool is_negative(T value) {
  if constexpr (std::is_signed_v<T>) return value < 0;
  return false;
}

template <class A, class B> HYB_INLINE Common<A, B> add(A a, B b) {
  return Common<A, B>(Bits<A, B>(a) + Bits<A, B>(b));
}
template <class A, class B> HYB_INLINE Common<A, B> subtract(A a, B b) {
  return Common<A, B>(Bits<A, B>(a) - Bits<A, B>(b));
}
template <class A, class B> HYB_INLINE Common<A, B> multiply(A a, B b) {
  return Common<A, B>(Bits<A, B>(a) * Bits<A, B>(b));
}
template <class T> HYB_INLINE Common<T> negate(T value) {
  return Common<T>(Bits<T>(0) - Bits<T>(value));
}

template <class T> HYB_INLINE Common<T> shift_left(T value, int32_t count) {
  return Common<T>(Bits<T>(value) << (count & (8 * sizeof(Common<T>) - 1)));
}
template <class T> HYB_INLINE Common<T> shift_right(T value, int32_t count) {
  return value >> (count & (8 * sizeof(Common<T>) - 1));
}

HYB_INLINE float remainder(float a, float b) {
  return fmodf(a, b);
}
HYB_INLINE double remainder(double a, double b) {
  return fmod(a, b);
}

// cpu/vectors.h has another way for its types.
template <class T, class = void> struct Copier {
  template <class To, class From> static HYB_INLINE void copy(To *to, const From *from) {
    memcpy(to, from, sizeof(T));
  }
};

template <class To, class From> HYB_INLINE To bit_cast(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  Copier<To>::copy(&result, &value);
  return result;
}

HYB_INLINE float float_from_bits(uint32_t bits) {
  return bit_cast<float>(bits);
}
HYB_INLINE double double_from_bits(uint64_t bits) {
  return bit_cast<double>(bits);
}

#ifdef __CUDACC__
template <class To> HYB_INLINE To convert_on_gpu(float value) {
  if constexpr (sizeof(To) == 8) return std::is_signed_v<To> ? To(__float2ll_rz(value)) : To(__float2ull_rz(value));
  return std::is_signed_v<To> ? To(__float2int_rz(value)) : To(__float2uint_rz(value));
}
template <class To> HYB_INLINE To convert_on_gpu(double value) {
  if constexpr (sizeof(To) == 8) return std::is_signed_v<To> ? To(__double2ll_rz(value)) : To(__double2ull_rz(value));
  return std::is_signed_v<To> ? To(__double2int_rz(value)) : To(__double2uint_rz(value));
}
#endif

// Toward zero; what does not fit goes to the nearest end, and NaN to 0.
template <class To, class From> HYB_INLINE To saturate(From value) {
#ifdef __CUDA_ARCH__
  // The GPU's own conversions saturate, and all but this one can give something else for NaN.
  if constexpr (std::is_same_v<To, int32_t> && std::is_same_v<From, float>) return __float2int_rz(value);
  if constexpr (sizeof(To) >= 4) return value != value ? To(0) : convert_on_gpu<To>(value);
  if (value != value) return 0; // first, since ptxas may drop the comparison that would lead NaN to its own case
#endif
  constexpr From above = From(largest<To> / 2 + 1) * 2;
  if (value >= above) return largest<To>;
  if (value > From(smallest<To>)) return To(value);
  return value != value ? To(0) : smallest<To>;
}

#ifdef __CUDACC__
HYB_INLINE int32_t pop_count(uint32_t value) {
  return __popc(value);
}
HYB_INLINE int32_t pop_count(uint64_t value) {
  return __popcll(value);
}
HYB_INLINE int32_t leading_zeros(uint32_t value) {
  return __clz(int32_t(value));
}
HYB_INLINE int32_t leading_zeros(uint64_t value) {
  return __clzll(int64_t(value));
}
HYB_INLINE int32_t trailing_zeros(uint32_t value) {
  return leading_zeros(uint32_t(__brev(value)));
}
HYB_INLINE int32_t trailing_zeros(uint64_t value) {
  return leading_zeros(uint64_t(__brevll(value)));
}
HYB_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
  return __umul64hi(a, b);
}
HYB_INLINE int64_t multiply_high(int64_t a, int64_t b) {
  return __mul64hi(a, b);
}
#else
HYB_INLINE int32_t pop_count(uint32_t value) {
  return __builtin_popcount(value);
}
HYB_INLINE int32_t pop_count(uint64_t value) {
  return __builtin_popcountll(value);
}
HYB_INLINE int32_t leading_zeros(uint32_t value) {
  return value != 0 ? __builtin_clz(value) : 32;
}
HYB_INLINE int32_t leading_zeros(uint64_t value) {
  return value != 0 ? __builtin_clzll(value) : 64;
}
HYB_INLINE int32_t trailing_zeros(uint32_t value) {
  return value != 0 ? __builtin_ctz(value) : 32;
}
HYB_INLINE int32_t trailing_zeros(uint64_t value) {
  return value != 0 ? __builtin_ctzll(value) : 64;
}
#ifdef HYB_MSVC
HYB_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
  return __umulh(a, b);
}
HYB_INLINE int64_t multiply_high(int64_t a, int64_t b) {
  return __mulh(a, b);
}
#else
HYB_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
  return uint64_t(__uint128_t(a) * b >> 64);
}
HYB_INLINE int64_t multiply_high(int64_t a, int64_t b) {
  return int64_t(__int128_t(a) * b >> 64);
}
#endif
#endif

} // namespace hyb

#endif
