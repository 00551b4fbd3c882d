// atomics.h: Interlocked and volatile, on integers and references in any kind of memory. Each operation returns the old
// value. An ordered one is a full fence, as in .NET. A relaxed one is only atomic, which makes counters and histograms
// several times faster on a GPU; the transcoder asks for it where no thread could tell.
#ifndef HYBRIDIZER_ATOMICS_H
#define HYBRIDIZER_ATOMICS_H

#include <hybridizer/arithmetic.h>
#include <hybridizer/thread.h>
#include <hybridizer/values.h>

#ifdef __CUDACC__
#include <hybridizer/cuda/workarounds.h>
#endif

namespace hyb {

enum Order { ordered, relaxed };

#ifdef __CUDACC__
namespace machinery {

template <class T> using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;

HYB_INLINE void fence_for(const void *address) {
  if (__isShared(machinery::for_space_test(address)))
    __threadfence_block();
  else
    __threadfence();
}

// A narrow value is changed within the word around it.
template <class T, class Change> HYB_INLINE T update_part(T *address, Change change) {
  const unsigned offset = reinterpret_cast<uintptr_t>(address) % 4, shift = 8 * offset;
  const unsigned mask = unsigned(largest<std::make_unsigned_t<T>>) << shift;
  unsigned *word = reinterpret_cast<unsigned *>(reinterpret_cast<uint8_t *>(address) - offset);
  for (unsigned seen = *static_cast<volatile unsigned *>(word);;) {
    const unsigned expected = seen;
    seen = atomicCAS(word, expected, (expected & ~mask) | (unsigned(change(T(expected >> shift))) << shift & mask));
    if (seen == expected) return T(seen >> shift);
  }
}

// A thread's own stack has no atomic instructions, and needs none. The hidden address keeps nvcc from warning about
// one.
template <Order order, class T, class Change, class Instruction>
HYB_INLINE T update(T *address, Change change, Instruction instruction) {
  T old;
  if (__isLocal(machinery::for_space_test(address))) {
    old = *address;
    *address = change(old);
    return old;
  }
  if (order == ordered) fence_for(address);
  if constexpr (sizeof(T) < 4)
    old = update_part(address, change);
  else if (__isShared(machinery::for_space_test(address)))
    old = T(instruction(static_cast<Word<T> *>(__cvta_shared_to_generic(hidden(__cvta_generic_to_shared(address))))));
  else
    old = T(instruction(static_cast<Word<T> *>(__cvta_global_to_generic(hidden(__cvta_generic_to_global(address))))));
  if (order == ordered) fence_for(address);
  return old;
}

} // namespace machinery

#define HYB_ATOMIC(name, change, on_gpu, on_cpu)                                                                       \
  template <Order order, class T> HYB_INLINE T name(T *address, T value) {                                             \
    return machinery::update<order>(                                                                                   \
        address, [=](T old) { return T(change); },                                                                     \
        [=](auto *word) { return on_gpu(word, machinery::Word<T>(value)); });                                          \
  }

template <Order order, class T> HYB_INLINE T atomic_compare_exchange(T *address, T value, T expected) {
  using Word = machinery::Word<T>;
  return machinery::update<order>(
      address, [=](T old) { return old == expected ? value : old; },
      [=](auto *word) { return atomicCAS(word, Word(expected), Word(value)); });
}

HYB_INLINE void volatile_fence() {
  __threadfence();
}
#else
#define HYB_ATOMIC(name, change, on_gpu, on_cpu)                                                                       \
  template <Order order, class T> HYB_INLINE T name(T *address, T value) {                                             \
    return on_cpu(address, value, __ATOMIC_SEQ_CST);                                                                   \
  }

template <Order order, class T> HYB_INLINE T atomic_compare_exchange(T *address, T value, T expected) {
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return expected;
}

HYB_INLINE void volatile_fence() {
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
}
#endif

HYB_ATOMIC(atomic_add, add(old, value), atomicAdd, __atomic_fetch_add)
HYB_ATOMIC(atomic_and, old &value, atomicAnd, __atomic_fetch_and)
HYB_ATOMIC(atomic_or, old | value, atomicOr, __atomic_fetch_or)
HYB_ATOMIC(atomic_exchange, value, atomicExch, __atomic_exchange_n)
#undef HYB_ATOMIC

// One access, which is neither cached nor a fence.
template <class T> HYB_INLINE T load_relaxed(const T *address) {
#ifdef __CUDACC__
  return *static_cast<const volatile T *>(address);
#else
  T value;
  __atomic_load(address, &value, __ATOMIC_RELAXED);
  return value;
#endif
}

template <class T> HYB_INLINE void store_relaxed(T *address, T value) {
#ifdef __CUDACC__
  *static_cast<volatile T *>(address) = value;
#else
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
#endif
}

namespace machinery {

// Arrays and delegates are wider than one access, so a sequence lock keeps them whole: the version is odd during a
// store.
template <class T> constexpr bool is_wide_reference = std::is_same_v<T, Delegate>;
template <class T, int Rank> constexpr bool is_wide_reference<Array<T, Rank>> = true;

template <int Count = 256> HYB_INLINE uint32_t *version_of(const void *address) {
  static uint32_t versions[Count];
  return &versions[reinterpret_cast<uintptr_t>(address) / 16 % Count];
}

template <class T> HYB_INLINE T load_whole(const T *address) {
  for (const uint32_t *version = version_of(address);;) {
    const uint32_t before = load_relaxed(version);
    volatile_fence();
    const T value = *address;
    volatile_fence();
    if (before % 2 == 0 && load_relaxed(version) == before) return value;
  }
}

// Gives the old value, and stores the new one if `accepts` that.
template <class T, class Test> HYB_INLINE T store_whole(T *address, T value, Test accepts) {
  for (uint32_t *version = version_of(address);;) {
    const uint32_t before = load_relaxed(version) & ~1U;
    if (const T seen = load_whole(address); !accepts(seen)) return seen;
    if (atomic_compare_exchange<ordered>(version, before + 1, before) != before) continue;
    const T old = *address;
    if (accepts(old)) *address = value;
    atomic_add<ordered>(version, 1U);
    return old;
  }
}

} // namespace machinery

template <class T> HYB_INLINE T load_volatile(const T *address) {
  T value;
  if constexpr (std::is_scalar_v<T>)
    value = *static_cast<const volatile T *>(address);
  else if constexpr (machinery::is_wide_reference<T>)
    value = machinery::load_whole(address);
  else
    value = *address;
  volatile_fence();
  return value;
}

template <class T> HYB_INLINE void store_volatile(T *address, T value) {
  volatile_fence();
  if constexpr (std::is_scalar_v<T>)
    *static_cast<volatile T *>(address) = value;
  else if constexpr (machinery::is_wide_reference<T>)
    machinery::store_whole(address, value, [](T) { return true; });
  else
    *address = value;
}

template <class T> HYB_INLINE T exchange_references(T *address, std::common_type_t<T> value) {
  if constexpr (machinery::is_wide_reference<T>)
    return machinery::store_whole(address, value, [](T) { return true; });
  else
    return T(atomic_exchange<ordered>(reinterpret_cast<uintptr_t *>(address), uintptr_t(value)));
}

template <class T>
HYB_INLINE T compare_exchange_references(T *address, std::common_type_t<T> value, std::common_type_t<T> expected) {
  if constexpr (machinery::is_wide_reference<T>)
    return machinery::store_whole(address, value, [=](T old) { return old == expected; });
  else
    return T(atomic_compare_exchange<ordered>(reinterpret_cast<uintptr_t *>(address), uintptr_t(value),
                                              uintptr_t(expected)));
}

// For an address that may be misaligned. Only one that is not can be promised a single access, as in .NET.
template <class T> HYB_INLINE T load_volatile_unaligned(const T *address) {
  if (reinterpret_cast<uintptr_t>(address) % alignof(T) == 0) return load_volatile(address);
  T value = load_unaligned(address);
  volatile_fence();
  return value;
}

template <class T> HYB_INLINE void store_volatile_unaligned(T *address, T value) {
  if (reinterpret_cast<uintptr_t>(address) % alignof(T) == 0) return store_volatile(address, value);
  volatile_fence();
  store_unaligned(address, value);
}

} // namespace hyb

#endif
