// simd/survivors.h: faults that a gang outlives. They are recorded as usual, and noted in `thread.failed_lanes`.
#ifndef HYBRIDIZER_SIMD_SURVIVORS_H
#define HYBRIDIZER_SIMD_SURVIVORS_H

#include <hybridizer/simd/checks.h>

namespace hyb::simd {

HYB_INLINE bool has_failed(const Thread &thread, Mask mask) {
  return __builtin_expect(thread.failed_lanes != 0, false) && (thread.failed_lanes & bits(mask)) != 0;
}

HYB_INLINE Mask survivors(const Thread &thread) {
  return (shift_right(spread(int32_t(thread.failed_lanes)), ramp(0)) & 1) == 0;
}

HYB_INLINE Mask only_lane(int32_t lane) {
  return ramp(0) == lane;
}

HYB_INLINE void end_if_failed(const Thread &thread) {
  if (thread.failed_lanes != 0) throw machinery::ThreadExit{};
}

// The result is zero if `lanes` fail in the operation.
template <class Operation, class... Values>
HYB_INLINE auto attempt(Thread &thread, uint32_t lanes, Operation operation, Values... values) {
  using Result = decltype(operation(thread, values...));
  if constexpr (std::is_void_v<Result>) {
    if (!machinery::completes(*thread.launch, [&] { operation(thread, values...); })) thread.failed_lanes |= lanes;
  } else {
    Result result{};
    attempt(thread, lanes, [&](Thread &own) { result = operation(own, values...); });
    return result;
  }
}

template <class Operation, class... Operands>
HYB_INLINE auto attempt_each(Thread &thread, Mask mask, Operation operation, Operands... operands) {
  const auto visit = [&](Thread &own, int32_t lane, auto... values) {
    return attempt(own, 1U << lane, operation, values...);
  };
  return each_lane(thread, mask, visit, ramp(0), operands...);
}

// For what is the same in all lanes.
template <class Operation, class... Operands>
HYB_INLINE auto attempt_once(Thread &thread, Mask mask, Operation operation, Operands... operands) {
  const Visit own{thread, enter_lane(thread, first(mask))};
  return attempt(thread, bits(mask), operation, in_lane(operands, first(mask))...);
}

// Quick tests, ahead of attempt_checks.
HYB_INLINE bool may_fail_check(bool condition, Mask) {
  return !condition;
}

HYB_INLINE bool may_fail_check(Mask condition, Mask mask) {
  return any(mask & ~condition);
}

template <class T> HYB_INLINE bool may_fail_check_null(T reference, Mask) {
  return reference == nullptr;
}

template <class T> HYB_INLINE bool may_fail_check_null(Varying<T> reference, Mask mask) {
  return any(mask & is_null(reference));
}

template <class T> HYB_INLINE bool may_fail_check_division(T dividend, T divisor, Mask) {
  return divisor == 0 || (divisor == T(-1) && dividend == smallest<T>);
}

template <class T> HYB_INLINE bool may_fail_check_division(Varying<T> dividend, Varying<T> divisor, Mask mask) {
  return any(mask & cannot_divide(dividend, divisor));
}

template <class T, class Index> HYB_INLINE bool may_fail_check_index(Array<T> array, Index index, Mask) {
  return Bits<Index>(index) >= uint32_t(array.length);
}

template <class T, class Index> HYB_INLINE bool may_fail_check_index(Array<T> array, Varying<Index> index, Mask mask) {
  return any(mask & is_outside(index, array.length));
}

template <class T, class Index>
HYB_INLINE bool may_fail_check_index(const Varying<Array<T>> &array, Varying<Index> index, Mask mask) {
  return any(mask & is_outside(index, length(array)));
}

// It takes values only, so that the caller's Thread can stay in registers.
template <class Check, class... Operands>
__attribute__((cold)) HYB_NOINLINE uint32_t failed_checks(const machinery::Launch *launch, Dim3 block, Dim3 index,
                                                          Mask mask, Check check, Operands... operands) {
  Thread own{};
  own.launch = launch;
  own.block = block;
  own.index = index;
  attempt_each(own, mask, check, operands...);
  return own.failed_lanes;
}

template <class... Arguments> HYB_INLINE void attempt_checks(Thread &thread, Mask mask, Arguments... arguments) {
  thread.failed_lanes |= failed_checks(thread.launch, thread.block, thread.index, mask, arguments...);
}

} // namespace hyb::simd

#endif
