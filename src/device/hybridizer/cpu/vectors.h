// cpu/vectors.h: the operations of Vector<T>, Vector128, Vector256 and Vector512, on the compilers' vector extensions.
// Each takes its result R and the element T of its first operand. The vectors are the transcoder's structs.
#ifndef HYBRIDIZER_CPU_VECTORS_H
#define HYBRIDIZER_CPU_VECTORS_H

#include <hybridizer/cpu/x86.h>
#include <hybridizer/mathematics.h>

#include <utility>

template <class V> struct hyb::Copier<V, decltype(void(V::whole_register_))> {
  static HYB_INLINE void copy(void *to, const void *from) {
    x86::copy_registers<sizeof(V)>(to, from);
  }
};

namespace hyb::vectors {

// Each struct is a union of one of these and its fields. So the compiler keeps it in one register, yet passes it to
// functions in the same way whichever instructions they may use.
typedef float Register16 __attribute__((vector_size(16), aligned(8)));
typedef float Register32 __attribute__((vector_size(32), aligned(8)));
typedef float Register64 __attribute__((vector_size(64), aligned(8)));

using x86::Lanes;
using x86::part_of;
using x86::register_bytes;
using x86::Word;
template <class T> using Unsigned = Word<sizeof(T)>;
template <class T> using Signed = std::make_signed_t<Unsigned<T>>;
// Integers wrap only without their sign.
template <class T> using Wrapping = std::conditional_t<std::is_floating_point_v<T>, T, Unsigned<T>>;
// The number of T's kind that has this size.
template <class T, size_t bytes>
using Resized =
    std::conditional_t<std::is_floating_point_v<T>, std::conditional_t<bytes == 4, float, double>,
                       std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Word<bytes>>, Word<bytes>>>;

template <size_t bytes> struct Bytes { Lanes<uint64_t, bytes> all; };
template <class V> using HalfOf = Bytes<sizeof(V) / 2>;

template <class To, class From> HYB_INLINE To as(const From &from) {
  To to;
  x86::copy(to, from);
  return to;
}

template <class T, class V> HYB_INLINE auto lanes(const V &x) {
  return as<Lanes<T, sizeof(V)>>(x);
}

template <class T, size_t first, class V, size_t... index> HYB_INLINE auto some(V x, std::index_sequence<index...>) {
  const auto all = lanes<T>(x);
  return Lanes<T, sizeof...(index) * sizeof(T)>{all[first + index]...};
}

template <class R, int which, class V> HYB_INLINE R half(V x) {
  if constexpr (sizeof(V) > register_bytes) {
    return as<R>(Lanes<uint64_t, sizeof(R)>(part_of<Lanes<uint64_t, sizeof(R)>>(&x, which)->value));
  } else {
    return as<R>(some<uint64_t, which * sizeof(R) / 8>(x, std::make_index_sequence<sizeof(R) / 8>{}));
  }
}

template <class R, class T = void, class V> HYB_INLINE R lower(V x) {
  return half<R, 0>(x);
}

template <class R, class T = void, class V> HYB_INLINE R upper(V x) {
  return half<R, 1>(x);
}

template <class R, class T = void, class V> HYB_INLINE R join(V x, V y) {
  const auto a = lanes<uint64_t>(x), b = lanes<uint64_t>(y);
  if constexpr (sizeof(R) > register_bytes) {
    R whole;
    part_of<Lanes<uint64_t, sizeof(V)>>(&whole, 0)->value = a;
    part_of<Lanes<uint64_t, sizeof(V)>>(&whole, 1)->value = b;
    return whole;
  } else if constexpr (sizeof(R) == 16) {
    return as<R>(Lanes<uint64_t, sizeof(R)>{a[0], b[0]});
  } else if constexpr (sizeof(R) == 32) {
    return as<R>(Lanes<uint64_t, sizeof(R)>{a[0], a[1], b[0], b[1]});
  } else {
    return as<R>(Lanes<uint64_t, sizeof(R)>{a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]});
  }
}

// What is wider than a register is done by halves, since the compilers would go through memory or element by element.
#define HYB_BY_HALVES(name)                                                                                            \
  join<R>(name<HalfOf<R>, T>(lower<HalfOf<V>>(x), lower<HalfOf<V>>(y), lower<HalfOf<V>>(z)),                           \
          name<HalfOf<R>, T>(upper<HalfOf<V>>(x), upper<HalfOf<V>>(y), upper<HalfOf<V>>(z)))

// An expression in a, b and c, whose lanes are of the type Lane.
#define HYB_OPERATION(name, Lane, ...)                                                                                 \
  template <class R, class T, class V> HYB_INLINE R name(V x, V y = V(), V z = V()) {                                  \
    if constexpr (sizeof(V) > register_bytes) {                                                                        \
      return HYB_BY_HALVES(name);                                                                                      \
    } else {                                                                                                           \
      [[maybe_unused]] const auto a = lanes<Lane>(x), b = lanes<Lane>(y), c = lanes<Lane>(z);                          \
      return as<R>(__VA_ARGS__);                                                                                       \
    }                                                                                                                  \
  }

HYB_OPERATION(add, Wrapping<T>, a + b)
HYB_OPERATION(subtract, Wrapping<T>, a - b)
HYB_OPERATION(multiply, Wrapping<T>, a *b)
HYB_OPERATION(divide, T, a / b)
HYB_OPERATION(negate, Wrapping<T>, -a)
HYB_OPERATION(bitwise_and, Unsigned<T>, a &b)
HYB_OPERATION(bitwise_or, Unsigned<T>, a | b)
HYB_OPERATION(bitwise_xor, Unsigned<T>, a ^ b)
HYB_OPERATION(complement, Unsigned<T>, ~a)
HYB_OPERATION(and_not, Unsigned<T>, a & ~b)
HYB_OPERATION(blend, Unsigned<T>, (a & b) | (~a & c))
HYB_OPERATION(lesser_of, T, a < b ? a : b)
HYB_OPERATION(greater_of, T, a > b ? a : b)
HYB_OPERATION(cast_to_integer, T, __builtin_convertvector(a, Lanes<Signed<T>, sizeof(V)>))
HYB_OPERATION(to_floating, T, __builtin_convertvector(a, Lanes<Resized<float, sizeof(T)>, sizeof(V)>))

template <class R, class T, class Mask> HYB_INLINE R select(Mask mask, R x, R y) {
  return blend<R, T>(as<R>(mask), x, y);
}

template <class R, class T> HYB_INLINE R broadcast(T value) {
  if constexpr (sizeof(R) > register_bytes) {
    return join<R>(broadcast<HalfOf<R>, T>(value), broadcast<HalfOf<R>, T>(value));
  } else {
    return as<R>(value - Lanes<T, sizeof(R)>{}); // unlike adding zero, it keeps -0
  }
}

template <class R, class T> HYB_INLINE R fill(R, T value) {
  return broadcast<R, T>(value);
}

template <class R, class T, class... Values> HYB_INLINE R elements(Values... values) {
  return as<R>(Lanes<T, sizeof(R)>{T(values)...});
}

// These two may be moved ahead of the check of their index.
template <class R, class T, class V> HYB_INLINE R element(V x, int index = 0) {
  return lanes<T>(x)[index % (sizeof(V) / sizeof(T))];
}

template <class R, class T> HYB_INLINE R with_element(R x, int index, T value) {
  auto all = lanes<T>(x);
  all[index % (sizeof(R) / sizeof(T))] = value;
  return as<R>(all);
}

template <class R, class T> HYB_INLINE R absolute(R x) {
  if constexpr (std::is_floating_point_v<T>) return and_not<R, T>(x, broadcast<R, Signed<T>>(smallest<Signed<T>>));
  return std::is_signed_v<T> ? greater_of<R, T>(x, negate<R, T>(x)) : x;
}

#define HYB_SHIFT(name, Lane, operation)                                                                               \
  template <class R, class T> HYB_INLINE R name(R x, int count) {                                                      \
    if constexpr (sizeof(R) > register_bytes) {                                                                        \
      return join<R>(name<HalfOf<R>, T>(lower<HalfOf<R>>(x), count), name<HalfOf<R>, T>(upper<HalfOf<R>>(x), count));  \
    } else {                                                                                                           \
      return as<R>(lanes<Lane>(x) operation(count & (8 * sizeof(T) - 1)));                                             \
    }                                                                                                                  \
  }
HYB_SHIFT(shift_left, Unsigned<T>, <<)
HYB_SHIFT(shift_right, T, >>)
HYB_SHIFT(shift_right_logical, Unsigned<T>, >>)
#undef HYB_SHIFT

// The extensions have no form for what follows. With AVX2 an instruction does it, and otherwise a loop over the lanes.
#define HYB_IF_WIDE(bytes, size, set, Register, code)                                                                  \
  if constexpr (sizeof(V) == (bytes) && sizeof(T) == (size))                                                           \
    if (HYB_X86_HAS(set)) return x86::run<R>(HYB_X86(set, code, Register, Register, Register), x, y, z);
#define HYB_IF_FLOATING(set, name, ...)                                                                                \
  HYB_IF_WIDE(16, 4, set, __m128, _mm_##name##_ps(__VA_ARGS__))                                                        \
  HYB_IF_WIDE(16, 8, set, __m128d, _mm_##name##_pd(__VA_ARGS__))                                                       \
  HYB_IF_WIDE(32, 4, set, __m256, _mm256_##name##_ps(__VA_ARGS__))                                                     \
  HYB_IF_WIDE(32, 8, set, __m256d, _mm256_##name##_pd(__VA_ARGS__))

#ifdef __AVX512F__
#define HYB_IF_512_BITS(name, ...)                                                                                     \
  HYB_IF_WIDE(64, 4, "avx512f", __m512, _mm512_##name##_ps(__VA_ARGS__))                                               \
  HYB_IF_WIDE(64, 8, "avx512f", __m512d, _mm512_##name##_pd(__VA_ARGS__))
#else
#define HYB_IF_512_BITS(...)
#endif

// `scalar` is an expression in the lane i of a, b and c. The instruction has the operands that follow its two names.
#define HYB_FLOATING(name, scalar, set, instruction, instruction_512, ...)                                             \
  template <class R, class T, class V> HYB_INLINE R name(V x, V y = V(), V z = V()) {                                  \
    if constexpr (sizeof(V) > register_bytes) {                                                                        \
      return HYB_BY_HALVES(name);                                                                                      \
    } else {                                                                                                           \
      HYB_IF_FLOATING(set, instruction, __VA_ARGS__)                                                                   \
      HYB_IF_512_BITS(instruction_512, __VA_ARGS__)                                                                    \
      [[maybe_unused]] const auto a = lanes<T>(x), b = lanes<T>(y), c = lanes<T>(z);                                   \
      Lanes<T, sizeof(V)> result{};                                                                                    \
      for (int i = 0; i < int(sizeof(V) / sizeof(T)); i++) result[i] = scalar;                                         \
      return as<R>(result);                                                                                            \
    }                                                                                                                  \
  }

HYB_FLOATING(square_root, hyb::sqrt(a[i]), "avx", sqrt, sqrt, a)
HYB_FLOATING(floor, hyb::floor(a[i]), "avx", floor, floor, a)
HYB_FLOATING(ceiling, hyb::ceil(a[i]), "avx", ceil, ceil, a)
HYB_FLOATING(round, hyb::rint(a[i]), "avx", round, roundscale, a, _MM_FROUND_NINT)
HYB_FLOATING(truncate, hyb::trunc(a[i]), "avx", round, roundscale, a, _MM_FROUND_TRUNC)
HYB_FLOATING(multiply_add, hyb::fma(a[i], b[i], c[i]), "fma", fmadd, fmadd, a, b, c)
HYB_FLOATING(lesser_floating, (a[i] < b[i] ? a[i] : b[i]), "avx", min, min, a, b)
HYB_FLOATING(greater_floating, (a[i] > b[i] ? a[i] : b[i]), "avx", max, max, a, b)

// Each choice gives its second operand for NaN and for two zeros. The bits of both are then NaN, or -0 if either is.
template <class R, class T> HYB_INLINE R minimum(R x, R y) {
  return bitwise_or<R, T>(lesser_floating<R, T>(x, y), lesser_floating<R, T>(y, x));
}

template <class R, class T> HYB_INLINE R maximum(R x, R y) {
  return negate<R, T>(minimum<R, T>(negate<R, T>(x), negate<R, T>(y)));
}

// An index beyond the vector gives zero.
template <class R, class T, class Indices> HYB_INLINE R shuffle(R x, Indices indices) {
  constexpr Unsigned<T> count = sizeof(R) / sizeof(T);
  const auto source = lanes<Unsigned<T>>(x), chosen = lanes<Unsigned<T>>(indices);
#ifdef __clang__
  auto result = source;
  for (int i = 0; i < int(count); i++) result[i] = source[chosen[i] % count];
#else
  const auto result = __builtin_shuffle(source, chosen);
#endif
  return as<R>(result & decltype(source)(chosen < count));
}

template <class R, class T, class V> HYB_INLINE R sign_bits(V x) {
  constexpr int count = sizeof(V) / sizeof(T);
  if constexpr (sizeof(V) > 32) {
    return sign_bits<R, T>(lower<HalfOf<V>>(x)) | sign_bits<R, T>(upper<HalfOf<V>>(x)) << count / 2;
  } else {
    [[maybe_unused]] const V y{}, z{};
    HYB_IF_FLOATING("avx", movemask, a)
    HYB_IF_WIDE(16, 1, "sse2", __m128i, _mm_movemask_epi8(a))
    HYB_IF_WIDE(32, 1, "avx2", __m256i, uint32_t(_mm256_movemask_epi8(a)))
    HYB_IF_WIDE(16, 2, "bmi2", __m128i, _pext_u32(_mm_movemask_epi8(a), 0xAAAA))
    if constexpr (sizeof(V) == 32 && sizeof(T) == 2) {
      return sign_bits<R, T>(lower<HalfOf<V>>(x)) | sign_bits<R, T>(upper<HalfOf<V>>(x)) << count / 2;
    } else {
      R bits = 0;
      for (int i = 0; i < count; i++) bits |= R(lanes<Signed<T>>(x)[i] < 0) << i;
      return bits;
    }
  }
}

#define HYB_COMPARISON(name, operation)                                                                                \
  HYB_OPERATION(name, T, a operation b)                                                                                \
  template <class R, class T, class V> HYB_INLINE R name##_any(V x, V y) {                                             \
    return sign_bits<uint64_t, uint8_t>(name<V, T>(x, y)) != 0;                                                        \
  }                                                                                                                    \
  template <class R, class T, class V> HYB_INLINE R name##_all(V x, V y) {                                             \
    return sign_bits<uint64_t, uint8_t>(name<V, T>(x, y)) == ~uint64_t{0} >> (64 - sizeof(V));                         \
  }
HYB_COMPARISON(equal, ==)
HYB_COMPARISON(less, <)
HYB_COMPARISON(less_equal, <=)
HYB_COMPARISON(greater, >)
HYB_COMPARISON(greater_equal, >=)

// As x86 does it: what does not fit gives the smallest integer.
template <class R, class T, class V> HYB_INLINE R to_integer(V x) {
  const V fits = less<V, T>(absolute<V, T>(x), broadcast<V, T>(-T(smallest<Signed<T>>)));
  return cast_to_integer<R, T>(select<V, T>(fits, x, broadcast<V, T>(T(smallest<Signed<T>>))));
}

template <class R, class T, class V> HYB_INLINE R saturate(V x) {
  const R too_large = greater_equal<R, T>(x, broadcast<V, T>(-T(smallest<Signed<T>>)));
  return bitwise_and<R, T>(bitwise_xor<R, T>(to_integer<R, T>(x), too_large), equal<R, T>(x, x));
}

template <class R, class T, class V> HYB_INLINE R widen(V x) {
  if constexpr (sizeof(R) > register_bytes) {
    return join<R>(widen<V, T>(lower<HalfOf<V>>(x)), widen<V, T>(upper<HalfOf<V>>(x)));
  } else {
    // GCC would widen each half by itself.
    [[maybe_unused]] const V y{}, z{};
    if constexpr (std::is_floating_point_v<T>) {
      HYB_IF_WIDE(16, 4, "avx", __m128, _mm256_cvtps_pd(a))
    } else {
      [[maybe_unused]] constexpr bool has_sign = std::is_signed_v<T>;
      HYB_IF_WIDE(16, 1, "avx2", __m128i, has_sign ? _mm256_cvtepi8_epi16(a) : _mm256_cvtepu8_epi16(a))
      HYB_IF_WIDE(16, 2, "avx2", __m128i, has_sign ? _mm256_cvtepi16_epi32(a) : _mm256_cvtepu16_epi32(a))
      HYB_IF_WIDE(16, 4, "avx2", __m128i, has_sign ? _mm256_cvtepi32_epi64(a) : _mm256_cvtepu32_epi64(a))
    }
    return as<R>(__builtin_convertvector(lanes<T>(x), Lanes<Resized<T, 2 * sizeof(T)>, sizeof(R)>));
  }
}

template <class R, class T, class V> HYB_INLINE R widen_lower(V x) {
  return widen<R, T>(lower<HalfOf<V>>(x));
}

template <class R, class T, class V> HYB_INLINE R widen_upper(V x) {
  return widen<R, T>(upper<HalfOf<V>>(x));
}

template <class R, class T, class V> HYB_INLINE R narrow(V x, V y) {
  if constexpr (sizeof(V) > register_bytes) {
    using Half = HalfOf<V>;
    return join<R>(narrow<Half, T>(lower<Half>(x), upper<Half>(x)), narrow<Half, T>(lower<Half>(y), upper<Half>(y)));
  }
  using Narrow = Lanes<Resized<T, sizeof(T) / 2>, sizeof(V) / 2>;
  return join<R>(__builtin_convertvector(lanes<T>(x), Narrow), __builtin_convertvector(lanes<T>(y), Narrow));
}

// In pairs of neighbours, as .NET adds.
template <class T, int first, int count, class L> HYB_INLINE T sum_of(const L &all) {
  if constexpr (count == 1) {
    return all[first];
  } else {
    return T(sum_of<T, first, count / 2>(all) + sum_of<T, first + count / 2, count / 2>(all));
  }
}

template <class R, class T, class V> HYB_INLINE R sum(V x) {
  if constexpr (std::is_floating_point_v<T> && sizeof(V) > register_bytes) {
    return sum<R, T>(lower<HalfOf<V>>(x)) + sum<R, T>(upper<HalfOf<V>>(x));
  } else if constexpr (std::is_integral_v<T> && sizeof(V) > 16) {
    return sum<R, T>(add<HalfOf<V>, T>(lower<HalfOf<V>>(x), upper<HalfOf<V>>(x)));
  } else {
    return R(sum_of<Wrapping<T>, 0, sizeof(V) / sizeof(T)>(lanes<Wrapping<T>>(x)));
  }
}

template <class R, class T, class V> HYB_INLINE R dot(V x, V y) {
  return sum<R, T>(multiply<V, T>(x, y));
}

#undef HYB_BY_HALVES
#undef HYB_OPERATION
#undef HYB_IF_WIDE
#undef HYB_IF_FLOATING
#undef HYB_IF_512_BITS
#undef HYB_FLOATING
#undef HYB_COMPARISON

} // namespace hyb::vectors

#endif
