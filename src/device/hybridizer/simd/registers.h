// simd/registers.h: the few operations for which the compilers' vector extensions have no form, or no fast one.
// It is the only file that knows one instruction set from another.
#ifndef HYBRIDIZER_SIMD_REGISTERS_H
#define HYBRIDIZER_SIMD_REGISTERS_H

#include <hybridizer/basics.h>

#include <immintrin.h>
#include <type_traits>

#if defined(__AVX512F__)
#define HYB_REGISTER_BYTES 64
#define HYB_INTRINSIC(name) _mm512_##name
#elif defined(__AVX__)
#define HYB_REGISTER_BYTES 32
#define HYB_INTRINSIC(name) _mm256_##name
#else
#error "The SIMD flavors need -mavx, -mavx2 or -mavx512f."
#endif

namespace hyb::simd {

// A register holds a value of 4 bytes for each lane. Values of 8 bytes take two.
constexpr int lane_count = HYB_REGISTER_BYTES / 4;

template <class T, int count> struct VectorOf {
  typedef T Type __attribute__((vector_size(count * sizeof(T))));
  typedef T Unaligned __attribute__((vector_size(count * sizeof(T)), aligned(1), may_alias));
};

template <class T, int count> using Vector = typename VectorOf<T, count>::Type;
template <class T> using Register = Vector<T, HYB_REGISTER_BYTES / sizeof(T)>;
template <class T> using HalfRegister = Vector<T, lane_count / 2>;
template <class T> using SignedOf = std::conditional_t<sizeof(T) == 8, int64_t, int32_t>;
// A lane is all ones or all zeros.
template <class T> using Condition = Register<SignedOf<T>>;

namespace registers {

using Integers = Register<long long>;
using HalfIntegers = Vector<long long, lane_count / 4>;

template <class T, int count = HYB_REGISTER_BYTES / sizeof(T)> HYB_INLINE Vector<T, count> load(const void *address) {
  return *static_cast<const typename VectorOf<T, count>::Unaligned *>(address);
}

template <class T, int count = HYB_REGISTER_BYTES / sizeof(T)>
HYB_INLINE void store(void *address, Vector<T, count> value) {
  *static_cast<typename VectorOf<T, count>::Unaligned *>(address) = value;
}

#ifdef __AVX512F__
// Not by a comparison: GCC 12 may spill the 16 bits of its result, and read back 32.
template <class T> HYB_INLINE uint32_t bits(Condition<T> condition) {
  if constexpr (sizeof(T) == 8) return _mm512_movepi64_mask(Integers(condition));
  return _mm512_movepi32_mask(Integers(condition));
}

template <class T, int which> HYB_INLINE HalfRegister<T> half(Register<T> whole) {
  return HalfRegister<T>(_mm512_maskz_extracti64x4_epi64(0xFF, Integers(whole), which));
}

template <class T> HYB_INLINE Register<T> join(HalfRegister<T> low, HalfRegister<T> high) {
  return Register<T>(_mm512_maskz_inserti64x4(0xFF, _mm512_castsi256_si512(HalfIntegers(low)), HalfIntegers(high), 1));
}

HYB_INLINE Register<int32_t> low_words(Register<int64_t> low, Register<int64_t> high) {
  const Register<int32_t> even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
  return Register<int32_t>(_mm512_permutex2var_epi32(Integers(low), Integers(even), Integers(high)));
}

template <class T> HYB_INLINE Register<T> masked_load(const void *address, Condition<T> mask) {
  if constexpr (sizeof(T) == 8) return Register<T>(_mm512_maskz_loadu_epi64(__mmask8(bits<T>(mask)), address));
  return Register<T>(_mm512_maskz_loadu_epi32(__mmask16(bits<T>(mask)), address));
}

template <class T> HYB_INLINE void masked_store(void *address, Register<T> value, Condition<T> mask) {
  if constexpr (sizeof(T) == 8) return _mm512_mask_storeu_epi64(address, __mmask8(bits<T>(mask)), Integers(value));
  _mm512_mask_storeu_epi32(address, __mmask16(bits<T>(mask)), Integers(value));
}

HYB_INLINE Register<int32_t> gather_4(const void *array, Register<int32_t> indices, Condition<int32_t> mask) {
  return Register<int32_t>(
      _mm512_mask_i32gather_epi32(Integers{}, __mmask16(bits<int32_t>(mask)), Integers(indices), array, 4));
}

HYB_INLINE HalfRegister<int32_t> gather_4(Register<uint64_t> addresses, HalfRegister<int32_t> mask) {
  const __mmask8 chosen = __mmask8(_mm256_movemask_ps(__m256(mask)));
  return HalfRegister<int32_t>(_mm512_mask_i64gather_epi32(HalfIntegers{}, chosen, Integers(addresses), nullptr, 1));
}

HYB_INLINE Register<int64_t> gather_8(Register<uint64_t> addresses, Condition<int64_t> mask) {
  return Register<int64_t>(
      _mm512_mask_i64gather_epi64(Integers{}, __mmask8(bits<int64_t>(mask)), Integers(addresses), nullptr, 1));
}

template <int mode> HYB_INLINE Register<float> round(Register<float> value) {
  return _mm512_maskz_roundscale_ps(0xFFFF, value, mode);
}

template <int mode> HYB_INLINE Register<double> round(Register<double> value) {
  return _mm512_maskz_roundscale_pd(0xFF, value, mode);
}
#else
template <class T> HYB_INLINE uint32_t bits(Condition<T> condition) {
  return uint32_t(sizeof(T) == 8 ? _mm256_movemask_pd(__m256d(condition)) : _mm256_movemask_ps(__m256(condition)));
}

template <class T, int which> HYB_INLINE HalfRegister<T> half(Register<T> whole) {
  return HalfRegister<T>(which ? _mm256_extractf128_ps(__m256(whole), 1) : _mm256_castps256_ps128(__m256(whole)));
}

template <class T> HYB_INLINE Register<T> join(HalfRegister<T> low, HalfRegister<T> high) {
  return Register<T>(_mm256_set_m128(__m128(high), __m128(low)));
}

HYB_INLINE Register<int32_t> low_words(Register<int64_t> low, Register<int64_t> high) {
  return Register<int32_t>(_mm256_shuffle_ps(_mm256_permute2f128_ps(__m256(low), __m256(high), 0x20),
                                             _mm256_permute2f128_ps(__m256(low), __m256(high), 0x31), 0x88));
}

template <class T> HYB_INLINE Register<T> masked_load(const void *address, Condition<T> mask) {
  if constexpr (sizeof(T) == 8)
    return Register<T>(_mm256_maskload_pd(static_cast<const double *>(address), Integers(mask)));
  return Register<T>(_mm256_maskload_ps(static_cast<const float *>(address), Integers(mask)));
}

template <class T> HYB_INLINE void masked_store(void *address, Register<T> value, Condition<T> mask) {
  if constexpr (sizeof(T) == 8)
    return _mm256_maskstore_pd(static_cast<double *>(address), Integers(mask), __m256d(value));
  _mm256_maskstore_ps(static_cast<float *>(address), Integers(mask), __m256(value));
}

#ifdef __AVX2__
HYB_INLINE Register<int32_t> gather_4(const void *array, Register<int32_t> indices, Condition<int32_t> mask) {
  return Register<int32_t>(
      _mm256_mask_i32gather_epi32(Integers{}, static_cast<const int *>(array), Integers(indices), Integers(mask), 4));
}

HYB_INLINE HalfRegister<int32_t> gather_4(Register<uint64_t> addresses, HalfRegister<int32_t> mask) {
  return HalfRegister<int32_t>(
      _mm256_mask_i64gather_epi32(HalfIntegers{}, nullptr, Integers(addresses), HalfIntegers(mask), 1));
}

HYB_INLINE Register<int64_t> gather_8(Register<uint64_t> addresses, Condition<int64_t> mask) {
  return Register<int64_t>(_mm256_mask_i64gather_epi64(Integers{}, nullptr, Integers(addresses), Integers(mask), 1));
}
#endif

template <int mode> HYB_INLINE Register<float> round(Register<float> value) {
  return _mm256_round_ps(value, mode);
}

template <int mode> HYB_INLINE Register<double> round(Register<double> value) {
  return _mm256_round_pd(value, mode);
}
#endif

// AVX has whole registers only for floating point. GCC would compare and blend integers one at a time.
#ifdef __AVX2__
constexpr bool has_wide_integers = true;
#else
constexpr bool has_wide_integers = false;
#endif

template <class T> HYB_INLINE Register<T> blend(Condition<T> condition, Register<T> if_true, Register<T> if_false) {
  if constexpr (has_wide_integers) return condition < 0 ? if_true : if_false;
  return Register<T>((condition & Condition<T>(if_true)) | (~condition & Condition<T>(if_false)));
}

#define HYB_COMPARISON(name, operation)                                                                                \
  template <class T> HYB_INLINE Condition<T> name(Register<T> a, Register<T> b) {                                      \
    if constexpr (has_wide_integers || std::is_floating_point_v<T>) {                                                  \
      return Condition<T>(a operation b);                                                                              \
    } else {                                                                                                           \
      using Half = Vector<T, 16 / sizeof(T)>;                                                                          \
      const Register<float> left = Register<float>(a), right = Register<float>(b);                                     \
      return Condition<T>(                                                                                             \
          join<float>(HalfRegister<float>(Half(half<float, 0>(left)) operation Half(half<float, 0>(right))),           \
                      HalfRegister<float>(Half(half<float, 1>(left)) operation Half(half<float, 1>(right)))));         \
    }                                                                                                                  \
  }
HYB_COMPARISON(equal, ==)
HYB_COMPARISON(less, <)
HYB_COMPARISON(less_equal, <=)
#undef HYB_COMPARISON

// FAST_MATH would let the compiler multiply by a reciprocal instead.
HYB_INLINE Register<double> divide_exactly(Register<double> dividend, Register<double> divisor) {
  Register<double> quotient;
  asm("vdivpd %2, %1, %0" : "=v"(quotient) : "v"(dividend), "v"(divisor));
  return quotient;
}

// From 4 bytes to 8.
template <class To, class From> HYB_INLINE Register<To> widen(HalfRegister<From> value) {
  if constexpr (std::is_same_v<To, double> && std::is_same_v<From, float>) return HYB_INTRINSIC(cvtps_pd)(value);
  if constexpr (std::is_same_v<To, double> && std::is_same_v<From, int32_t>)
    return HYB_INTRINSIC(cvtepi32_pd)(HalfIntegers(value));
#ifdef __AVX2__
  if constexpr (std::is_integral_v<To> && std::is_integral_v<From>)
    return Register<To>(std::is_signed_v<From> ? HYB_INTRINSIC(cvtepi32_epi64)(HalfIntegers(value))
                                               : HYB_INTRINSIC(cvtepu32_epi64)(HalfIntegers(value)));
#endif
  return __builtin_convertvector(value, Register<To>);
}

// T is an integer of 1 or 2 bytes.
template <class T> HYB_INLINE Register<int32_t> load_narrow(const void *address) {
#ifdef __AVX2__
  if constexpr (sizeof(T) == 2) {
    const HalfIntegers loaded = load<long long, lane_count / 4>(address);
    return Register<int32_t>(std::is_signed_v<T> ? HYB_INTRINSIC(cvtepi16_epi32)(loaded)
                                                 : HYB_INTRINSIC(cvtepu16_epi32)(loaded));
  }
  const __m128i loaded = lane_count == 16 ? load<long long, 2>(address) : _mm_loadu_si64(address);
  return Register<int32_t>(std::is_signed_v<T> ? HYB_INTRINSIC(cvtepi8_epi32)(loaded)
                                               : HYB_INTRINSIC(cvtepu8_epi32)(loaded));
#else
  return __builtin_convertvector((load<T, lane_count>(address)), Register<int32_t>);
#endif
}

template <class T> HYB_INLINE void store_narrow(void *address, Register<int32_t> value) {
#ifdef __AVX512F__
  if constexpr (sizeof(T) == 2) return _mm512_mask_cvtepi32_storeu_epi16(address, 0xFFFF, Integers(value));
  _mm512_mask_cvtepi32_storeu_epi8(address, 0xFFFF, Integers(value));
#else
  value &= sizeof(T) == 2 ? 0xFFFF : 0xFF;
  const __m128i words = _mm_packus_epi32(__m128i(half<int32_t, 0>(value)), __m128i(half<int32_t, 1>(value)));
  if constexpr (sizeof(T) == 2) return store<long long, 2>(address, words);
  _mm_storeu_si64(address, _mm_packus_epi16(words, words));
#endif
}

// A register is made of pieces of 16 bytes. Each is `step` elements into the row of the piece's first lane.
template <class T> HYB_INLINE Register<T> load_pieces(T *const *rows, uint32_t step) {
  auto piece = [&](int number) { return load<float, 4>(rows[number * 16 / sizeof(T)] + step); };
#ifdef __AVX512F__
  const __m512 low = _mm512_insertf32x4(_mm512_castps128_ps512(piece(0)), piece(1), 1);
  return Register<T>(_mm512_insertf32x4(_mm512_insertf32x4(low, piece(2), 2), piece(3), 3));
#else
  return Register<T>(_mm256_set_m128(piece(1), piece(0)));
#endif
}

template <class T> HYB_INLINE void store_pieces(T *const *rows, uint32_t step, const Register<T> &whole) {
#pragma GCC unroll 4
  for (int number = 0; number < HYB_REGISTER_BYTES / 16; number++)
    store<float, 4>(rows[number * 16 / sizeof(T)] + step, load<float, 4>((const uint8_t *)&whole + 16 * number));
}

// Transposes the square that each piece makes with those of the next registers, which are `apart` from each other.
template <class T> HYB_INLINE void transpose_pieces(Register<T> *square, int apart) {
  auto zip_doubles = [&](int to, int second_to, auto first, auto second) {
    square[to * apart] = Register<T>(HYB_INTRINSIC(unpacklo_pd)(Register<double>(first), Register<double>(second)));
    square[second_to * apart] =
        Register<T>(HYB_INTRINSIC(unpackhi_pd)(Register<double>(first), Register<double>(second)));
  };
  if constexpr (sizeof(T) == 8) {
    zip_doubles(0, 1, square[0], square[apart]);
  } else {
    const Register<float> a = Register<float>(square[0]), b = Register<float>(square[apart]);
    const Register<float> c = Register<float>(square[2 * apart]), d = Register<float>(square[3 * apart]);
    zip_doubles(0, 1, HYB_INTRINSIC(unpacklo_ps)(a, b), HYB_INTRINSIC(unpacklo_ps)(c, d));
    zip_doubles(2, 3, HYB_INTRINSIC(unpackhi_ps)(a, b), HYB_INTRINSIC(unpackhi_ps)(c, d));
  }
}

// a < b ? a : b
template <class T> HYB_INLINE Register<T> lesser(Register<T> a, Register<T> b) {
  if constexpr (sizeof(T) == 4)
    return HYB_INTRINSIC(min_ps)(a, b);
  else
    return HYB_INTRINSIC(min_pd)(a, b);
}

#ifdef __F16C__
// A half is the low 16 bits of a lane.
HYB_INLINE Register<float> widen_halves(Register<int32_t> bits) {
#ifdef __AVX512F__
  const HalfIntegers packed = _mm512_maskz_cvtepi32_epi16(0xFFFF, Integers(bits));
#else
  const HalfIntegers packed = _mm_packus_epi32(__m128i(half<int32_t, 0>(bits)), __m128i(half<int32_t, 1>(bits)));
#endif
  return HYB_INTRINSIC(cvtph_ps)(packed);
}

HYB_INLINE Register<int32_t> round_to_halves(Register<float> value) {
  return Register<int32_t>(HYB_INTRINSIC(cvtepu16_epi32)(HYB_INTRINSIC(cvtps_ph)(value, _MM_FROUND_TO_NEAREST_INT)));
}
#endif

} // namespace registers
} // namespace hyb::simd

#endif
