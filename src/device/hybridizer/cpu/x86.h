// cpu/x86.h: instructions that the flavor's flags may not allow, for code that asks the processor first.
// Functions for different instruction sets pass registers in different ways, so they pass each other only structs and
// references.
#ifndef HYBRIDIZER_CPU_X86_H
#define HYBRIDIZER_CPU_X86_H

#include <hybridizer/arithmetic.h>

#ifdef HYB_MSVC
#error "Kernels with .NET's vector types need the vector extensions of GCC or clang: use clang-cl."
#endif

#pragma GCC diagnostic ignored "-Wpsabi"

#ifdef __x86_64__
#include <immintrin.h>

#define HYB_X86_HAS(set) (hyb::x86::is_wide() || __builtin_cpu_supports(set))

// An instruction for `run`: an expression in the constant k and in a, b and c, whose types follow it.
// Its test keeps it harmless if it is moved ahead of the program's own.
#define HYB_X86(set, code, ...) HYB_X86_OF_THREE(set, code, __VA_ARGS__, int, int, int)
#define HYB_X86_OF_THREE(set, code, A, B, C, ...)                                                                      \
  HYB_X86_HAS(set),                                                                                                    \
      [](auto &result, auto constant, auto &first, auto &second, auto &third) __attribute__((target(set))) {           \
    using Result [[maybe_unused]] = std::remove_reference_t<decltype(result)>;                                         \
    [[maybe_unused]] constexpr int k = decltype(constant)::value;                                                      \
    A a;                                                                                                               \
    B b;                                                                                                               \
    C c;                                                                                                               \
    hyb::x86::copy(a, first);                                                                                          \
    hyb::x86::copy(b, second);                                                                                         \
    hyb::x86::copy(c, third);                                                                                          \
    hyb::x86::copy(result, code);                                                                                      \
  }
#else
#define HYB_X86_HAS(set) false
#define HYB_X86(...) false, [](auto &&...) {}
#endif

#ifdef _WIN32
// As in windows.h, whose macros would clash with users' names.
extern "C" __declspec(dllimport) unsigned long long GetEnabledXStateFeatures();
#endif

namespace hyb::x86 {

#if defined(__x86_64__) && !defined(__AVX2__)
// A call that the compiler knows to give the same each time, so that `widest` can settle the tests within it.
inline __attribute__((const, noinline)) bool is_wide() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2");
}
#else
constexpr bool is_wide() {
  return true;
}
#endif

template <auto function> struct Versions;
template <class Result, class... Parameters, Result (*function)(Parameters...)> struct Versions<function> {
#if defined(__x86_64__) && !defined(__AVX2__)
  static __attribute__((target("avx2,fma,bmi,bmi2"), flatten)) Result wide(Parameters... arguments) {
    if (!is_wide()) __builtin_unreachable();
    return function(arguments...);
  }

  static HYB_INLINE Result widest(Parameters... arguments) {
    return is_wide() ? wide(arguments...) : function(arguments...);
  }
#else
  static constexpr auto &widest = *function;
#endif

  static HYB_NOINLINE Result out_of_line(Parameters... arguments) {
    return widest(arguments...);
  }
};

// Where the processor has AVX2, these call a copy of the function, and of all that it calls, that is compiled for it.
template <auto function> constexpr auto &widest = Versions<function>::widest;
template <auto function> constexpr auto &widest_out_of_line = Versions<function>::out_of_line;

// As .NET, not on the processors that slow their clock for them.
inline __attribute__((const)) bool prefers_512_bits() {
#ifdef _WIN32
  constexpr unsigned avx512_state = 0xE0;
  if ((GetEnabledXStateFeatures() & avx512_state) != avx512_state) return false;
#endif
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
         !__builtin_cpu_is("skylake-avx512") && !__builtin_cpu_is("cascadelake") && !__builtin_cpu_is("cooperlake") &&
         !__builtin_cpu_is("cannonlake");
#else
  return false;
#endif
}

#if defined(__AVX512F__)
constexpr size_t register_bytes = 64;
#elif defined(__x86_64__)
constexpr size_t register_bytes = 32; // also without AVX2, for the sake of `widest`
#else
constexpr size_t register_bytes = 16;
#endif

template <class T, size_t bytes> struct LanesOf { typedef T Type __attribute__((vector_size(bytes))); };
template <class T, size_t bytes> using Lanes = typename LanesOf<T, bytes>::Type;

template <class T> struct __attribute__((packed, may_alias)) Unaligned { T value; };

// GCC keeps a struct in a register only if it is reached in this way, and not by memcpy or a bit cast.
template <class Part> HYB_INLINE Unaligned<Part> *part_of(const void *whole, int index = 0) {
  return (Unaligned<Part> *)whole + index;
}

template <size_t bytes> HYB_INLINE void copy_registers(void *to, const void *from) {
  using Part = Lanes<uint64_t, (bytes < register_bytes ? bytes : register_bytes)>;
  part_of<Part>(to)->value = part_of<Part>(from)->value;
  if constexpr (bytes > sizeof(Part))
    copy_registers<bytes - sizeof(Part)>(part_of<Part>(to, 1), part_of<Part>(from, 1));
}

// A number is converted to a number. Of anything else, the bytes that both have are copied.
template <class To, class From> HYB_INLINE void copy(To &to, const From &from) {
  if constexpr (std::is_arithmetic_v<To> && std::is_arithmetic_v<From>) {
    to = To(from);
  } else if constexpr (sizeof(To) == sizeof(From)) {
    copy_registers<sizeof(To)>(&to, &from);
  } else if constexpr (std::is_arithmetic_v<To>) {
    to = part_of<Lanes<To, sizeof(From)>>(&from)->value[0];
  } else {
    part_of<Lanes<From, sizeof(To)>>(&to)->value = Lanes<From, sizeof(To)>{from};
  }
}

template <size_t bytes>
using Word =
    std::conditional_t<bytes == 1, uint8_t,
                       std::conditional_t<bytes == 2, uint16_t, std::conditional_t<bytes == 4, uint32_t, uint64_t>>>;

// The first `bytes` of a register, over and over.
template <class Result, int bytes, class From> HYB_INLINE Result repeat(const From &from) {
  using Target = Lanes<Word<bytes>, sizeof(Result)>;
  const auto source = Lanes<Word<bytes>, sizeof(From)>(from);
  Result result;
  if constexpr (bytes == 16)
    copy(result, Target{source[0], source[1], source[0], source[1]});
  else
    copy(result, Target{} + source[0]);
  return result;
}

template <class Result, int k = 0, class Instruction, class A, class B = int, class C = int>
HYB_INLINE Result run(bool is_supported, Instruction instruction, A a, B b = 0, C c = 0) {
  Result result;
  if (is_supported)
    instruction(result, std::integral_constant<int, k>{}, a, b, c);
  else
    copy(result, 0);
  return result;
}

// For a k that is no constant in the C#. It is a byte, and lies among the `count` values from `first`.
template <class Result, int first = 0, int count = 256, class... Rest> HYB_INLINE Result run_for(int k, Rest... rest) {
  if constexpr (count == 1) {
    return run<Result, first>(rest...);
  } else {
    constexpr int half = count / 2;
    return k < first + half ? run_for<Result, first, half>(k, rest...)
                            : run_for<Result, first + half, half>(k, rest...);
  }
}

} // namespace hyb::x86

#endif
