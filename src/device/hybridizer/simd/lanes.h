// simd/lanes.h: scalar code for one lane after another. While a lane runs alone, the thread has its index.
#ifndef HYBRIDIZER_SIMD_LANES_H
#define HYBRIDIZER_SIMD_LANES_H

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

// Undoes enter_lane.
struct Visit {
  Thread &thread;
  int32_t lane;
  HYB_INLINE ~Visit() {
    thread.index.x -= lane;
  }
};

// For an operation that takes the thread first.
template <class Operation, class... Operands>
HYB_INLINE auto each_lane(Thread &thread, Mask mask, Operation operation, Operands... operands) {
  const auto visit = [&](int32_t lane, auto... values) {
    const Visit own{thread, enter_lane(thread, lane)};
    return operation(thread, values...);
  };
  return each_lane(mask, visit, ramp(0), operands...);
}

HYB_INLINE Thread first_thread(Thread thread, Mask mask) {
  enter_lane(thread, first(mask));
  return thread;
}

// For what is the same in all lanes, but has to name a thread that ran it if it faults.
template <class Operation, class... Operands>
HYB_INLINE auto first_lane(const Thread &thread, Mask mask, Operation operation, Operands... operands) {
  Thread own = first_thread(thread, mask);
  return operation(own, in_lane(operands, first(mask))...);
}

} // namespace hyb::simd

#endif
