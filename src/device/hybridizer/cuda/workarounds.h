// cuda/workarounds.h: values that nvcc must not see through. Each names the program in tests/nvcc that shows why.
#ifndef HYBRIDIZER_CUDA_WORKAROUNDS_H
#define HYBRIDIZER_CUDA_WORKAROUNDS_H

#include <hybridizer/basics.h>
#include <hybridizer/cuda/nvcc_faults.h>

#include <type_traits>

namespace hyb {
namespace machinery {

// tied_operands.cu: no asm here has an operand that is both read and written, since NVVM may leave it unset.

// NVVM does not see through this, but ptxas does, so it costs no instruction.
template <class T> HYB_INLINE T hidden(T value) {
  if constexpr (std::is_same_v<T, double>)
    asm("mov.f64 %0, %1;" : "=d"(value) : "d"(value));
  else if constexpr (sizeof(T) == 8)
    asm("mov.b64 %0, %1;" : "=l"(value) : "l"(value));
  else
    asm("mov.b32 %0, %1;" : "=r"(value) : "r"(value));
  return value;
}

// The same 32 bits in another register. ptxas removes the copy, but only after the steps that go wrong.
template <class T> HYB_INLINE T copied(T value) {
#define HYB_COPY_BY_HALVES "{ .reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {low, high}; }"
  if constexpr (std::is_same_v<T, float>)
    asm(HYB_COPY_BY_HALVES : "=f"(value) : "f"(value));
  else
    asm(HYB_COPY_BY_HALVES : "=r"(value) : "r"(value));
#undef HYB_COPY_BY_HALVES
  return value;
}

// ptxas sees through a shifted lane number, but not through this.
HYB_INLINE uint32_t zero_of_lane() {
  uint32_t below, own;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  asm("mov.u32 %0, %%lanemask_eq;" : "=r"(own));
  return below & own;
}

// byte_fields.cu: the same address, for __isLocal and its like. NVVM still sees the kind of memory, if that is known.
HYB_INLINE const void *for_space_test(const void *address) {
  return static_cast<const int *>(address) + hidden(int64_t{0});
}

// Always null, which no compiler can know.
[[maybe_unused]] static __device__ void *volatile no_arguments;

} // namespace machinery

// dead_recursion.cu: a call that is never made, and that ptxas cannot remove.
template <class Result, class State, class... Parameters>
HYB_INLINE void keep_called(Result (*function)(State &, Parameters...), State &state) {
  if ([[maybe_unused]] void *arguments = machinery::no_arguments)
    function(state, *static_cast<Parameters *>(arguments)...);
}

// merged_atomics.cu: an operand of an atomic, which must not seem to be the same in all lanes of a warp.
template <class T> HYB_INLINE T *per_lane(T *address) {
  return address + machinery::zero_of_lane();
}

template <class T> HYB_INLINE T per_lane(T value) {
  return T(value | machinery::zero_of_lane());
}

// wrapping_counters.cu: a counter that may wrap around, where it is compared. It costs one instruction.
template <class T> HYB_INLINE T uncounted(T counter) {
  uint32_t low;
  asm("lop3.b32 %0, %1, 0, 0, 0xf0;" : "=r"(low) : "r"(uint32_t(counter)));
  if constexpr (sizeof(T) == 8) return T(uint64_t(counter) >> 32 << 32 | low);
  return T(low);
}

// backward_indices.cu, far_indices.cu: a part of an index that must not be taken apart.
template <class T> HYB_INLINE T as_whole(T part) {
  if constexpr (nvcc::misreads_indices) return T(machinery::hidden(+part));
  return part;
}

// negated_shorts.cu: casts to and from 16 bits, which leave the arithmetic between them at 32.
template <class To, class From> HYB_INLINE To narrow(From value) {
  return To(machinery::hidden(uint32_t(value)));
}

template <class To, class From> HYB_INLINE To widen(From value) {
  return To(machinery::hidden(int32_t(value)));
}

// absolute_nan.cu: copysignf, without abs.f32. NVVM would make that of any way to clear the sign that it can see.
HYB_INLINE float with_sign(float value, float sign) {
  asm("lop3.b32 %0, %1, %2, 0x80000000, 0xd8;" : "=f"(value) : "f"(value), "f"(sign));
  return value;
}

// An operand of a comparison other than for equality.
// mixed_signs.cu: an unsigned one never reads the register of a signed one, and NVVM makes no unsigned one of two
// signed ones. receding_counters.cu: NVVM cannot tell how far a counter starts from its limit.
// absolute_nan.cu: ptxas cannot tell that a float is an absolute value, and a double is not narrowed to one.
template <class T> HYB_INLINE auto compared(T value) {
  if constexpr (std::is_pointer_v<T> ? !nvcc::cuts_loops_short
                                     : std::is_floating_point_v<T> && !nvcc::invents_absolute_values)
    return value;
  else if constexpr (std::is_pointer_v<T>)
    return machinery::hidden(reinterpret_cast<uintptr_t>(value));
  else if constexpr (sizeof(T) == 8)
    return machinery::hidden(value);
  else if constexpr (std::is_same_v<decltype(+value), int32_t>)
    return machinery::hidden(+value);
  else
    return machinery::copied(value);
}

#define HYB_COMPARISON(name, symbol)                                                                                   \
  template <class A, class B> HYB_INLINE bool name(A a, B b) {                                                         \
    return compared(a) symbol compared(b);                                                                             \
  }
HYB_COMPARISON(less, <)
HYB_COMPARISON(less_equal, <=)
HYB_COMPARISON(greater, >)
HYB_COMPARISON(greater_equal, >=)
#undef HYB_COMPARISON

// receding_counters.cu: for the comparison of a minimum or maximum, which ptxas should still make one instruction.
// mixed_signs.cu: for a test that NVVM could join with others, as `x == 0 || x == 1` to an unsigned comparison.
template <class T> HYB_INLINE T unrelated(T value) {
  return T(machinery::hidden(+value));
}

// mixed_signs.cu: what a switch chooses by, since NVVM tests ranges of its cases with unsigned comparisons.
template <class T> HYB_INLINE T selector(T value) {
  return T(machinery::copied(uint32_t(value)));
}

} // namespace hyb

#endif
