// simd/lanes.h: scalar code for one lane after another, and checks. While a lane runs alone, the thread has its index.
#ifndef HYBRIDIZER_SIMD_LANES_H
#define HYBRIDIZER_SIMD_LANES_H

#include <hybridizer/checks.h>
#include <hybridizer/simd/structs.h>

namespace hyb::simd {

template <class T> HYB_INLINE T in_lane(const T &uniform, int) {
  return uniform;
}

template <class T> HYB_INLINE T in_lane(const Varying<T> &value, int lane) {
  return value[lane];
}

// Collects what lanes give, one at a time.
template <class T, bool is_struct = std::is_class_v<T>> struct Results {
  Lane<T> lanes[lane_count] = {};

  HYB_INLINE void set(int lane, T value) {
    lanes[lane] = std::is_same_v<T, bool> ? -Lane<T>(value) : Lane<T>(value);
  }

  HYB_INLINE Varying<T> all() const {
    Varying<T> result;
    HYB_FOR_PARTS(result, registers::load<Lane<T>>(lanes + part * lane_count / 2));
    return result;
  }
};

template <class T> struct Results<T, true> {
  static constexpr int word_count = Varying<T>::word_count;
  Results<WordOf<T>> words[word_count];

  HYB_INLINE void set(int lane, T value) {
    WordOf<T> own[word_count];
    memcpy(own, &value, sizeof(T));
    for (int word = 0; word < word_count; word++) words[word].set(lane, own[word]);
  }

  HYB_INLINE Varying<T> all() const {
    Varying<T> result;
#pragma GCC unroll 16
    for (int word = 0; word < word_count; word++) result.words[word] = words[word].all();
    return result;
  }
};

// `operation` takes the lane's value of each operand.
template <class Operation, class... Operands>
HYB_INLINE auto each_lane(Mask mask, Operation operation, Operands... operands) {
  using Result = decltype(operation(in_lane(operands, 0)...));
  if constexpr (std::is_void_v<Result>) {
    for (uint32_t left = bits(mask); left != 0; left &= left - 1) operation(in_lane(operands, __builtin_ctz(left))...);
  } else {
    Results<Result> results;
    for (uint32_t left = bits(mask); left != 0; left &= left - 1)
      results.set(__builtin_ctz(left), operation(in_lane(operands, __builtin_ctz(left))...));
    return results.all();
  }
}

HYB_INLINE int32_t enter_lane(Thread &thread, int32_t lane) {
  thread.index.x += lane;
  return lane;
}

// For an operation that takes the thread first.
template <class Operation, class... Operands>
HYB_INLINE auto each_lane(Thread &thread, Mask mask, Operation operation, Operands... operands) {
  struct Visit {
    Thread &thread;
    int32_t lane;
    HYB_INLINE ~Visit() {
      thread.index.x -= lane;
    }
  };
  const auto visit = [&](int32_t lane, auto... values) {
    const Visit own{thread, enter_lane(thread, lane)};
    return operation(thread, values...);
  };
  return each_lane(mask, visit, ramp(0), operands...);
}

// For what is the same in all lanes, but has to name a thread that ran it if it faults.
template <class Operation, class... Operands>
HYB_INLINE auto first_lane(const Thread &thread, Mask mask, Operation operation, Operands... operands) {
  Thread own = thread;
  [[maybe_unused]] const int32_t lane = enter_lane(own, first(mask));
  return operation(own, in_lane(operands, lane)...);
}

// `check` faults in the lanes that are failing.
template <class Check, class... Operands>
HYB_INLINE void fail_if(const Thread &thread, Mask failing, Check check, Operands... operands) {
  if (__builtin_expect(!any(failing), true)) return;
  first_lane(thread, failing, check, operands...);
  __builtin_unreachable();
}

// It takes a copy, so that the caller's Thread can stay in registers.
template <class Index>
[[noreturn]] __attribute__((cold)) HYB_NOINLINE void fail_index(Thread thread, const void *data, int32_t length,
                                                                Varying<Index> index, Mask failing, int32_t position) {
  const int32_t lane = enter_lane(thread, first(failing));
  hyb::check_index(thread, Array<const void *>{(const void **)data, length, 0}, index[lane], position);
  __builtin_unreachable();
}

template <class T> HYB_INLINE Mask is_null(Varying<T> reference) {
  if constexpr (std::is_same_v<T, Delegate>)
    return field<int32_t, offsetof(Delegate, method)>(reference) == 0;
  else if constexpr (std::is_class_v<T>)
    return data(reference) == nullptr;
  else
    return reference == T{};
}

template <class T> HYB_INLINE Mask cannot_divide(Varying<T> dividend, Varying<T> divisor) {
  return (divisor == 0) | ((divisor == T(-1)) & (dividend == smallest<T>)&std::is_signed_v<T>);
}

template <class Index> HYB_INLINE Mask is_outside(Varying<Index> index, Varying<int32_t> length) {
  return convert<Bits<Index>>(index) >= convert<Bits<Index>>(length);
}

template <class T, class Index>
HYB_INLINE void check_index(Thread &thread, Array<T> array, Varying<Index> index, Mask mask, int32_t position) {
  const Mask failing = mask & is_outside(index, array.length);
  if (any(failing)) fail_index(thread, array.data, array.length, index, failing, position);
}

// The lanes have consecutive indices.
template <class T>
HYB_INLINE void check_indices(Thread &thread, Array<T> array, int32_t start, Mask mask, int32_t position) {
  if (__builtin_expect(uint64_t{uint32_t(start)} + lane_count > uint32_t(array.length), false))
    check_index(thread, array, ramp(start), mask, position);
}

} // namespace hyb::simd

#endif
