// simd/memory.h: loads and stores under a mask, which is never empty. A lane that it leaves out accesses no memory.
// Where lanes store to one place, the last wins.
#ifndef HYBRIDIZER_SIMD_MEMORY_H
#define HYBRIDIZER_SIMD_MEMORY_H

#include <hybridizer/atomics.h>
#include <hybridizer/simd/lanes.h>

namespace hyb::simd {

template <class T, class Count> HYB_INLINE Varying<T *> advance(Varying<T *> address, Varying<Count> count) {
  return (address.template as<int64_t>() + convert<int64_t>(count) * int64_t{sizeof(T)}).template as<T *>();
}

template <class T, int rank, class Index> HYB_INLINE Varying<T *> element(Array<T, rank> array, Varying<Index> index) {
  return advance(spread(array.data), index);
}

template <class T, int rank, class Index>
HYB_INLINE Varying<T *> element(const Varying<Array<T, rank>> &array, Varying<Index> index) {
  return advance(data(array), index);
}

template <class Field, size_t offset, class T> HYB_INLINE Varying<Field *> member(Varying<T *> address) {
  return (address.template as<uint64_t>() + offset).template as<Field *>();
}

// The first lane's index, where those of the others are unsigned and larger. It is negative if they have wrapped.
HYB_INLINE int64_t unwrap(uint32_t index, uint32_t step) {
  return int64_t{index + step * lane_count} - step * lane_count;
}

template <class T> HYB_INLINE T load_one(const T *address) {
  if constexpr (std::is_same_v<T, bool>)
    return *reinterpret_cast<const uint8_t *>(address) != 0;
  else
    return load_unaligned(address);
}

template <class T> HYB_INLINE Varying<T> gather(Varying<T *> address, Mask mask) {
#ifdef __AVX2__
  Varying<T> result;
  if constexpr (std::is_class_v<T> && sizeof(WordOf<T>) >= 4) {
#pragma GCC unroll 16
    for (int word = 0; word < result.word_count; word++)
      result.words[word] = gather(advance(address.template as<WordOf<T> *>(), spread(word)), mask);
    return result;
  } else if constexpr (!std::is_class_v<T> && sizeof(T) == 8) {
    HYB_FOR_PARTS(result, registers::gather_8(address.parts[part], condition_for<T>(mask).parts[part]));
    return result;
  } else if constexpr (!std::is_class_v<T> && sizeof(T) == 4) {
    using namespace registers;
    HYB_FOR_PARTS(result, join<int32_t>(gather_4(address.parts[0], half<int32_t, 0>(mask.parts[0])),
                                        gather_4(address.parts[1], half<int32_t, 1>(mask.parts[0]))));
    return result;
  }
#endif
  return each_lane(
      mask, [](const T *own) { return load_one(own); }, address);
}

template <class T> HYB_INLINE Varying<T> gather(T *array, Varying<int32_t> index, Mask mask) {
#ifdef __AVX2__
  if constexpr (!std::is_class_v<T> && sizeof(T) == 4) {
    Varying<T> result;
    HYB_FOR_PARTS(result, registers::gather_4(array, index.parts[0], mask.parts[0]));
    return result;
  }
#endif
  return gather(advance(spread(array), index), mask);
}

template <class T> HYB_INLINE void scatter(Varying<T *> address, Varying<T> value, Mask mask) {
  each_lane(
      mask, [](T *own, T stored) { store_unaligned(own, stored); }, address, value);
}

// The lanes' addresses are `step` bytes apart.
template <int32_t step, class T> HYB_INLINE T *address_in_lane(T *start, int lane) {
  return (T *)((const uint8_t *)start + lane * step);
}

template <int32_t step, class T> HYB_INLINE Varying<T> load_strided(T *start, Mask mask) {
  if constexpr (step % 4 == 0 && !std::is_class_v<T> && sizeof(T) == 4)
    return gather(start, ramp(0, step / 4), mask);
  else if constexpr (sizeof(T) >= 4)
    return gather(ramp(start, step), mask);
  else {
    Results<T> results;
    for (uint32_t left = bits(mask); left != 0; left &= left - 1)
      results.set(__builtin_ctz(left), load_one(address_in_lane<step>(start, __builtin_ctz(left))));
    return results.all();
  }
}

template <int32_t step, class T> HYB_INLINE void store_strided(T *start, Varying<T> value, Mask mask) {
  for (uint32_t left = bits(mask); left != 0; left &= left - 1) {
    const int lane = __builtin_ctz(left);
    store_unaligned(address_in_lane<step>(start, lane), value[lane]);
  }
}

// The lanes' values follow each other.
template <class T> HYB_INLINE Varying<T> load(T *start, Mask mask) {
  Varying<T> result;
  if constexpr (std::is_class_v<T> && sizeof(T) == sizeof(WordOf<T>)) {
    result.words[0] = load(reinterpret_cast<WordOf<T> *>(start), mask);
  } else if constexpr (std::is_class_v<T>) {
#pragma GCC unroll 16
    for (int word = 0; word < result.word_count; word++)
      result.words[word] = load_strided<sizeof(T)>(reinterpret_cast<WordOf<T> *>(start) + word, mask);
  } else if constexpr (std::is_same_v<T, bool>) {
    result = convert<bool>(load(reinterpret_cast<uint8_t *>(start), mask));
  } else if constexpr (sizeof(T) < 4) {
    if (!all(mask)) return load_strided<sizeof(T)>(start, mask);
    result.parts[0] = registers::load_narrow<std::conditional_t<std::is_signed_v<T>, T, Unsigned<sizeof(T)>>>(start);
  } else if (__builtin_expect(all(mask), true)) {
    HYB_FOR_PARTS(result, registers::load<Lane<T>>(start + part * lane_count / 2));
  } else {
    HYB_FOR_PARTS(result,
                  registers::masked_load<Lane<T>>(start + part * lane_count / 2, condition_for<T>(mask).parts[part]));
  }
  return result;
}

template <class T> HYB_INLINE void store(T *start, Varying<T> value, Mask mask) {
  if constexpr (std::is_class_v<T> && sizeof(T) == sizeof(WordOf<T>)) {
    store(reinterpret_cast<WordOf<T> *>(start), value.words[0], mask);
  } else if constexpr (std::is_class_v<T>) {
    store_strided<sizeof(T)>(start, value, mask);
  } else if constexpr (sizeof(T) < 4) {
    if (!all(mask)) return store_strided<sizeof(T)>(start, value, mask);
    registers::store_narrow<T>(start, convert<int32_t>(value).parts[0]);
  } else if (__builtin_expect(all(mask), true)) {
    // A masked store is many times slower on AMD's processors.
    registers::store<Lane<T>>(start, value.parts[0]);
    if constexpr (sizeof(T) == 8) registers::store<Lane<T>>(start + lane_count / 2, value.parts[1]);
  } else {
    const auto condition = condition_for<T>(mask);
    registers::masked_store<Lane<T>>(start, value.parts[0], condition.parts[0]);
    if constexpr (sizeof(T) == 8)
      registers::masked_store<Lane<T>>(start + lane_count / 2, value.parts[1], condition.parts[1]);
  }
}

// The first lane may be idle, with any index, so `start` may lie outside the array.
template <class T> HYB_INLINE bool are_consecutive(T *array, Varying<int32_t> index, Mask mask, T *&start) {
  const int32_t first_index = index.parts[0][0];
  start = (T *)(uintptr_t(array) + int64_t{first_index} * sizeof(T));
  return __builtin_expect(!any(mask & (index != ramp(first_index))), true);
}

template <class T> HYB_INLINE Varying<T> load_or_gather(T *array, Varying<int32_t> index, Mask mask) {
  T *start;
  return are_consecutive(array, index, mask, start) ? load(start, mask) : gather(array, index, mask);
}

template <class T> HYB_INLINE void store_or_scatter(T *array, Varying<int32_t> index, Varying<T> value, Mask mask) {
  T *start;
  if (are_consecutive(array, index, mask, start))
    store(start, value, mask);
  else
    scatter(advance(spread(array), index), value, mask);
}

// All lanes add to one counter, and none needs its old value.
template <class T> HYB_INLINE void atomic_add(T *counter, Varying<T> value, Mask mask) {
  const Varying<T> added = select(mask, value, spread(T(0)));
  T sum = 0;
  for (int lane = 0; lane < lane_count; lane++) sum = hyb::add(sum, added[lane]);
  hyb::atomic_add<relaxed>(counter, sum);
}

// A worker's total has a part for each lane: see cpu/totals.h.
template <class Operation, class T> HYB_INLINE void add_to_total(T *own, Varying<T> value, Mask mask) {
  const Varying<T> added = select(mask, value, spread(Operation::template neutral<T>()));
#pragma omp simd
  for (int lane = 0; lane < lane_count; lane++) own[lane] = Operation::combine(own[lane], T(added[lane]));
}

} // namespace hyb::simd

#endif
