// simd/mathematics.h: Math and MathF for all lanes. The transcendental functions are those of glibc's libmvec.
// Without it they are SLEEF's, if clang finds that library, and else those of the C library, lane by lane.
#ifndef HYBRIDIZER_SIMD_MATHEMATICS_H
#define HYBRIDIZER_SIMD_MATHEMATICS_H

#include <hybridizer/mathematics.h>
#include <hybridizer/simd/lanes.h>

#if defined(__GLIBC__) && !defined(HYB_USE_SLEEF)
#define HYB_USES_LIBMVEC
// The names that the x86-64 vector function ABI gives them: the instruction set, no mask, and the count of lanes.
#if defined(__AVX512F__)
#define HYB_FLOAT_SYMBOL(kinds, name) "_ZGVeN16" kinds name "f"
#define HYB_DOUBLE_SYMBOL(kinds, name) "_ZGVeN8" kinds name
#elif defined(__AVX2__)
#define HYB_FLOAT_SYMBOL(kinds, name) "_ZGVdN8" kinds name "f"
#define HYB_DOUBLE_SYMBOL(kinds, name) "_ZGVdN4" kinds name
#else
#define HYB_FLOAT_SYMBOL(kinds, name) "_ZGVcN8" kinds name "f"
#define HYB_DOUBLE_SYMBOL(kinds, name) "_ZGVcN4" kinds name
#endif
// Not with GCC, which on Windows would hand it misaligned registers.
#elif defined(__clang__) && __has_include(<sleef.h>)
#pragma comment(lib, "sleef")
#if defined(__AVX512F__)
#define HYB_FLOAT_SYMBOL(kinds, name) "Sleef_" name "f16_u10"
#define HYB_DOUBLE_SYMBOL(kinds, name) "Sleef_" name "d8_u10"
#else
#define HYB_FLOAT_SYMBOL(kinds, name) "Sleef_" name "f8_u10"
#define HYB_DOUBLE_SYMBOL(kinds, name) "Sleef_" name "d4_u10"
#endif
#endif

#define HYB_IMPORTED(symbol) noexcept asm(symbol) __attribute__((const, visibility("default")))
#define HYB_CALL(name, parameters, ...) library::name(__VA_ARGS__)

// An idle lane gets an argument that is in the function's domain, or the library would take its slow path for it.
#define HYB_UNARY_FUNCTION(name, idle)                                                                                 \
  namespace library {                                                                                                  \
  Register<float> name(Register<float>) HYB_IMPORTED(HYB_FLOAT_SYMBOL("v_", #name));                                   \
  Register<double> name(Register<double>) HYB_IMPORTED(HYB_DOUBLE_SYMBOL("v_", #name));                                \
  }                                                                                                                    \
  template <class T> HYB_INLINE Varying<T> name(Varying<T> x, Mask mask) {                                             \
    x = select(mask, x, spread(T(idle)));                                                                              \
    HYB_FOR_PARTS(x, HYB_CALL(name, (Register<T>), x.parts[part]));                                                    \
    return x;                                                                                                          \
  }

#define HYB_BINARY_FUNCTION(name)                                                                                      \
  namespace library {                                                                                                  \
  Register<float> name(Register<float>, Register<float>) HYB_IMPORTED(HYB_FLOAT_SYMBOL("vv_", #name));                 \
  Register<double> name(Register<double>, Register<double>) HYB_IMPORTED(HYB_DOUBLE_SYMBOL("vv_", #name));             \
  }                                                                                                                    \
  template <class T> HYB_INLINE Varying<T> name(Varying<T> x, Varying<T> y, Mask mask) {                               \
    x = select(mask, x, spread(T(1)));                                                                                 \
    y = select(mask, y, spread(T(1)));                                                                                 \
    HYB_FOR_PARTS(x, HYB_CALL(name, (Register<T>, Register<T>), x.parts[part], y.parts[part]));                        \
    return x;                                                                                                          \
  }

#define HYB_ROUNDING(name, mode)                                                                                       \
  template <class T> HYB_INLINE Varying<T> name(Varying<T> x) {                                                        \
    HYB_FOR_PARTS(x, registers::round<(mode) | _MM_FROUND_NO_EXC>(x.parts[part]));                                     \
    return x;                                                                                                          \
  }

namespace hyb::simd {

#ifndef HYB_FLOAT_SYMBOL
#undef HYB_UNARY_FUNCTION
#undef HYB_BINARY_FUNCTION
#define HYB_UNARY_FUNCTION(name, idle)                                                                                 \
  template <class T> HYB_INLINE Varying<T> name(Varying<T> x, Mask mask) {                                             \
    return each_lane(                                                                                                  \
        mask, [](T own) { return hyb::name(own); }, x);                                                                \
  }
#define HYB_BINARY_FUNCTION(name)                                                                                      \
  template <class T> HYB_INLINE Varying<T> name(Varying<T> x, Varying<T> y, Mask mask) {                               \
    return each_lane(                                                                                                  \
        mask, [](T own, T other) { return hyb::name(own, other); }, x, y);                                             \
  }
#endif

HYB_UNARY_FUNCTION(cos, 1)
HYB_UNARY_FUNCTION(exp, 1)
HYB_UNARY_FUNCTION(log, 1)
HYB_UNARY_FUNCTION(sin, 1)
HYB_BINARY_FUNCTION(pow)

// The others came with glibc 2.35, and a satellite may run with an older one than it was built with.
#ifdef HYB_USES_LIBMVEC
template <class T, class Function, class... Others>
HYB_NOINLINE Register<T> call_for_lanes(Function function, Register<T> x, Others... others) {
  // For weak symbols alone, the linker would drop the library.
  asm("" : : "r"(static_cast<Register<T> (*)(Register<T>)>(library::exp)));
  for (size_t lane = 0; lane < sizeof x / sizeof(T); lane++) x[lane] = function(x[lane], others[lane]...);
  return x;
}

#undef HYB_IMPORTED
#undef HYB_CALL
#define HYB_IMPORTED(symbol) noexcept asm(symbol) __attribute__((const, visibility("default"), weak))
#define HYB_CALL(name, parameters, ...)                                                                                \
  (__builtin_expect(static_cast<Register<T>(*) parameters>(library::name) != nullptr, 1)                               \
       ? library::name(__VA_ARGS__)                                                                                    \
       : call_for_lanes<T>([](auto... own) { return hyb::name(own...); }, __VA_ARGS__))
#endif

HYB_UNARY_FUNCTION(acos, 0.5)
HYB_UNARY_FUNCTION(acosh, 2)
HYB_UNARY_FUNCTION(asin, 0.5)
HYB_UNARY_FUNCTION(asinh, 1)
HYB_UNARY_FUNCTION(atan, 1)
HYB_UNARY_FUNCTION(atanh, 0.5)
HYB_UNARY_FUNCTION(cosh, 1)
HYB_UNARY_FUNCTION(log2, 1)
HYB_UNARY_FUNCTION(sinh, 1)
HYB_UNARY_FUNCTION(tan, 1)
HYB_UNARY_FUNCTION(tanh, 1)
HYB_BINARY_FUNCTION(atan2)

HYB_ROUNDING(ceil, _MM_FROUND_TO_POS_INF)
HYB_ROUNDING(floor, _MM_FROUND_TO_NEG_INF)
HYB_ROUNDING(rint, _MM_FROUND_TO_NEAREST_INT)
HYB_ROUNDING(trunc, _MM_FROUND_TO_ZERO)

template <class T> HYB_INLINE Varying<T> sqrt(Varying<T> x) {
  if constexpr (sizeof(T) == 4)
    HYB_FOR_PARTS(x, HYB_INTRINSIC(sqrt_ps)(x.parts[part]));
  else
    HYB_FOR_PARTS(x, HYB_INTRINSIC(sqrt_pd)(x.parts[part]));
  return x;
}

template <class T> HYB_INLINE Varying<T> fabs(Varying<T> x) {
  return (x.template as<SignedOf<T>>() & largest<SignedOf<T>>).template as<T>();
}

template <class T> HYB_INLINE Varying<T> copysign(Varying<T> x, Varying<T> sign) {
  return fabs(x) | (sign.template as<SignedOf<T>>() & smallest<SignedOf<T>>).template as<T>();
}

// Each choice gives its second operand for NaN and for two zeros. The bits of both together are then NaN, or -0 if any
// is.
template <class T> HYB_INLINE Varying<T> minimum(Varying<T> x, Varying<T> y) {
  Varying<T> first, second;
  HYB_FOR_PARTS(first, registers::lesser<T>(x.parts[part], y.parts[part]));
  HYB_FOR_PARTS(second, registers::lesser<T>(y.parts[part], x.parts[part]));
  return first | second;
}

template <class T> HYB_INLINE Varying<T> maximum(Varying<T> x, Varying<T> y) {
  return -minimum(-x, -y);
}

HYB_INLINE Varying<float> half_to_float(Varying<uint16_t> bits) {
#ifdef __F16C__
  Varying<float> value;
  value.parts[0] = registers::widen_halves(bits.parts[0]);
  return value;
#else
  return each_lane(
      true, [](uint16_t own) { return hyb::half_to_float(own); }, bits);
#endif
}

template <class T> HYB_INLINE Varying<uint16_t> half_from_float(Varying<T> value) {
#ifdef __F16C__
  if constexpr (sizeof(T) == 4) {
    Varying<uint16_t> bits;
    bits.parts[0] = registers::round_to_halves(value.parts[0]);
    return bits;
  }
#endif
  return each_lane(
      true, [](T own) { return hyb::half_from_float(own); }, value);
}

template <class T> HYB_INLINE Varying<T> fma(Varying<T> x, Varying<T> y, Varying<T> z, [[maybe_unused]] Mask mask) {
#if defined(__FMA__) || defined(__AVX512F__)
  if constexpr (sizeof(T) == 4)
    HYB_FOR_PARTS(x, HYB_INTRINSIC(fmadd_ps)(x.parts[part], y.parts[part], z.parts[part]));
  else
    HYB_FOR_PARTS(x, HYB_INTRINSIC(fmadd_pd)(x.parts[part], y.parts[part], z.parts[part]));
  return x;
#else
  return each_lane(
      mask, [](T a, T b, T c) { return hyb::fma(a, b, c); }, x, y, z);
#endif
}

} // namespace hyb::simd

#undef HYB_FLOAT_SYMBOL
#undef HYB_DOUBLE_SYMBOL
#undef HYB_USES_LIBMVEC
#undef HYB_CALL
#undef HYB_IMPORTED
#undef HYB_UNARY_FUNCTION
#undef HYB_BINARY_FUNCTION
#undef HYB_ROUNDING

#endif
