// half.h: 16-bit floats, held as their bits, alone or in pairs. Every flavor rounds to nearest even.
// It needs no cuda_fp16.h, which would slow the build of every satellite.
#ifndef HYBRIDIZER_HALF_H
#define HYBRIDIZER_HALF_H

#include <hybridizer/basics.h>

namespace hyb {

#ifdef __CUDACC__
HYB_INLINE float half_to_float(uint16_t bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

HYB_INLINE uint16_t half_from_float(float value) {
  uint16_t bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}

HYB_INLINE uint16_t half_from_float(double value) {
  uint16_t bits;
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
  return bits;
}

// On the CPU the C# does this, in lanes too.
HYB_INLINE uint16_t bfloat16_from_float(float value) {
#if __CUDA_ARCH__ >= 800
  uint16_t bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
#else
  const uint32_t bits = __float_as_uint(value);
  return value != value ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
#endif
}

// Naming the rounding forbids fusing a product with a sum.
#ifdef HYB_FAST_MATH
#define HYB_HALF_ROUNDING ""
#else
#define HYB_HALF_ROUNDING ".rn"
#endif
#define HYB_HALF_PAIR(name, instruction, operation)                                                                    \
  HYB_INLINE uint32_t name(uint32_t left, uint32_t right) {                                                            \
    uint32_t result;                                                                                                   \
    asm(instruction HYB_HALF_ROUNDING ".f16x2 %0, %1, %2;" : "=r"(result) : "r"(left), "r"(right));                    \
    return result;                                                                                                     \
  }
#else
#ifdef __F16C__
// The instructions by name, since immintrin.h is slow to read.
HYB_INLINE float half_to_float(uint16_t bits) {
  float value;
  asm("vcvtph2ps %1, %0" : "=x"(value) : "x"(uint32_t{bits}));
  return value;
}

HYB_INLINE uint16_t half_from_float(float value) {
  uint32_t bits;
  asm("vcvtps2ph $0, %1, %0" : "=x"(bits) : "x"(value));
  return static_cast<uint16_t>(bits);
}
#else
HYB_INLINE float half_to_float(uint16_t bits) {
  const uint32_t sign = uint32_t{bits & 0x8000U} << 16, magnitude = uint32_t{bits & 0x7FFFU} << 13;
  if ((bits & 0x7C00) == 0x7C00) return __builtin_bit_cast(float, sign | 0x7F800000U | magnitude);
  // The product moves the exponent's bias from 15 to 127, for subnormals too.
  return __builtin_bit_cast(float, sign | magnitude) * 0x1p112F;
}

HYB_INLINE uint16_t half_from_float(float value) {
  const float size = __builtin_fabsf(value);
  const uint32_t sign = __builtin_bit_cast(uint32_t, value) >> 16 & 0x8000, bits = __builtin_bit_cast(uint32_t, size);
  if (bits > 0x7F800000) return static_cast<uint16_t>(sign | 0x7E00);
  if (size >= 65520.0F) return static_cast<uint16_t>(sign | 0x7C00);
  // Just above 0.5, floats are as far apart as subnormal halves, so the sum does the rounding.
  if (size < 0x1p-14F) return static_cast<uint16_t>(sign | (__builtin_bit_cast(uint32_t, size + 0.5F) & 0x7FF));
  return static_cast<uint16_t>(sign | (bits - (112U << 23) + 0xFFF + (bits >> 13 & 1)) >> 13);
}
#endif

// Rounds to odd first: the last bit that a float keeps tells whether any was dropped, so nothing is rounded twice.
HYB_INLINE uint16_t half_from_float(double value) {
  constexpr uint64_t dropped = (uint64_t{1} << 29) - 1;
  const uint64_t bits = __builtin_bit_cast(uint64_t, value);
  return half_from_float(float(__builtin_bit_cast(double, (bits | ((bits & dropped) + dropped)) & ~dropped)));
}

// A float has enough digits that rounding twice gives the same as rounding once.
#define HYB_HALF_PAIR(name, instruction, operation)                                                                    \
  HYB_INLINE uint32_t name(uint32_t left, uint32_t right) {                                                            \
    const auto part = [=](int shift) -> uint32_t {                                                                     \
      return half_from_float(half_to_float(uint16_t(left >> shift))                                                    \
                                 operation half_to_float(uint16_t(right >> shift)));                                   \
    };                                                                                                                 \
    return part(0) | part(16) << 16;                                                                                   \
  }
#endif

HYB_HALF_PAIR(half2_add, "add", +)
HYB_HALF_PAIR(half2_subtract, "sub", -)
HYB_HALF_PAIR(half2_multiply, "mul", *)
#undef HYB_HALF_PAIR
#undef HYB_HALF_ROUNDING

} // namespace hyb

#endif
