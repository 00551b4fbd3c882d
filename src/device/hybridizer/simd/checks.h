// simd/checks.h: the checks of hybridizer/checks.h under a mask, which is never empty. The first lane to fail faults.
#ifndef HYBRIDIZER_SIMD_CHECKS_H
#define HYBRIDIZER_SIMD_CHECKS_H

#include <hybridizer/checks.h>
#include <hybridizer/simd/lanes.h>

namespace hyb::simd {

// `check` faults in the lanes that are failing.
template <class Check, class... Operands>
HYB_INLINE void fail_if(const Thread &thread, Mask failing, Check check, Operands... operands) {
  if (__builtin_expect(!any(failing), true)) return;
  first_lane(thread, failing, check, operands...);
  __builtin_unreachable();
}

template <class T> HYB_INLINE void check_null(const Thread &thread, T reference, Mask mask, int32_t position) {
  if (reference == nullptr) fault(first_thread(thread, mask), HYB_FAULT_NULL, position);
}

template <class T> HYB_INLINE Mask is_null(Varying<T> reference) {
  if constexpr (std::is_same_v<T, Delegate>)
    return field<int32_t, offsetof(Delegate, method)>(reference) == 0;
  else if constexpr (std::is_class_v<T>)
    return data(reference) == nullptr;
  else
    return reference == T{};
}

template <class T> HYB_INLINE void check_null(const Thread &thread, Varying<T> reference, Mask mask, int32_t position) {
  const Mask failing = mask & is_null(reference);
  if (any(failing)) fault(first_thread(thread, failing), HYB_FAULT_NULL, position);
}

template <class T>
HYB_INLINE void check_division(const Thread &thread, T dividend, T divisor, Mask mask, int32_t position) {
  Thread own = first_thread(thread, mask);
  hyb::check_division(own, dividend, divisor, position);
}

template <class T> HYB_INLINE Mask cannot_divide(Varying<T> dividend, Varying<T> divisor) {
  if constexpr (std::is_signed_v<T>) return (divisor == 0) | ((divisor == -1) & (dividend == smallest<T>));
  return divisor == 0;
}

template <class T>
HYB_INLINE void check_division(const Thread &thread, Varying<T> dividend, Varying<T> divisor, Mask mask,
                               int32_t position) {
  const Mask failing = cannot_divide(dividend, divisor) & mask;
  if (any(failing))
    fault(first_thread(thread, failing), divisor[first(failing)] == 0 ? HYB_FAULT_DIVIDE : HYB_FAULT_OVERFLOW,
          position);
}

template <class T, class Index>
HYB_INLINE void check_index(const Thread &thread, Array<T> array, Index index, Mask mask, int32_t position) {
  Thread own = first_thread(thread, mask);
  hyb::check_index(own, array, index, position);
}

template <class Index> HYB_INLINE Mask is_outside(Varying<Index> index, Varying<int32_t> length) {
  return convert<Bits<Index>>(index) >= convert<Bits<Index>>(length);
}

// `arrays` is one array, or one for each lane.
template <class Arrays, class Index>
HYB_INLINE void check_lanes(const Thread &thread, const Arrays &arrays, Varying<int32_t> length, Varying<Index> index,
                            Mask mask, int32_t position) {
  const Mask failing = mask & is_outside(index, length);
  if (__builtin_expect(!any(failing), true)) return;
  check_index(thread, in_lane(arrays, first(failing)), index[first(failing)], failing, position);
  __builtin_unreachable();
}

template <class T, class Index>
HYB_INLINE void check_index(const Thread &thread, Array<T> array, Varying<Index> index, Mask mask, int32_t position) {
  check_lanes(thread, array, array.length, index, mask, position);
}

template <class T, class Index>
HYB_INLINE void check_index(const Thread &thread, const Varying<Array<T>> &array, Varying<Index> index, Mask mask,
                            int32_t position) {
  check_lanes(thread, array, length(array), index, mask, position);
}

// It takes values only, so that the caller's Thread can stay in registers.
[[noreturn]] __attribute__((cold)) HYB_NOINLINE inline void fail_indices(const machinery::Launch *launch, Dim3 block,
                                                                         Dim3 index, Array<void *> array,
                                                                         uint32_t start, uint32_t lanes,
                                                                         int32_t position) {
  for (;; lanes &= lanes - 1) {
    Thread own{};
    own.launch = launch;
    own.block = block;
    own.index = index;
    hyb::check_index(own, array, int32_t(start + uint32_t(enter_lane(own, __builtin_ctz(lanes)))), position);
  }
}

// The lanes have consecutive indices, so all are valid if the first and the last are.
template <class T> HYB_INLINE bool may_fail_check_indices(Array<T> array, uint32_t start, Mask mask) {
  const uint32_t length = uint32_t(array.length);
  if (__builtin_expect(uint64_t{start} + lane_count <= length, true)) return false;
  return start + first(mask) >= length || start + last(mask) >= length;
}

template <class T>
HYB_INLINE void check_indices(const Thread &thread, Array<T> array, uint32_t start, Mask mask, int32_t position) {
  if (may_fail_check_indices(array, start, mask))
    fail_indices(thread.launch, thread.block, thread.index, array_cast<void *>(array), start, bits(mask), position);
}

} // namespace hyb::simd

#endif
