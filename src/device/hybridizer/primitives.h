// primitives.h: atomic sums, minima and maxima, and the wide accesses of the device-wide primitives.
// The atomic ones return the old value, and do not order the accesses around them.
#ifndef HYBRIDIZER_PRIMITIVES_H
#define HYBRIDIZER_PRIMITIVES_H

#include <hybridizer/atomics.h>
#include <hybridizer/intrinsics.h>
#include <string.h>

namespace hyb {
namespace machinery {

// Writes only if the value changes, so that threads do not queue for a minimum that is already low.
// Bits are compared, since NaN differs from itself and the two zeros do not differ.
template <class T, class Change> HYB_INLINE T update_number(T *address, Change change) {
  using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  Bits *word = reinterpret_cast<Bits *>(address);
  for (Bits seen = *static_cast<volatile Bits *>(word);;) {
    const Bits expected = seen, changed = bit_cast<Bits>(change(bit_cast<T>(seen)));
    if (changed != expected) seen = atomic_compare_exchange<relaxed>(word, changed, expected);
    if (seen == expected) return bit_cast<T>(seen);
  }
}

// As in Math.Min and Math.Max, a NaN beats everything, and -0 is less than 0.
template <bool wants_least, class T> HYB_INLINE T extreme(T old, T value) {
  if constexpr (std::is_floating_point_v<T>) {
    if (old != old) return old;
    if (value != value) return value;
    if (old == value) return bool(signbit(old)) == wants_least ? old : value;
  }
  return (old < value) == wants_least ? old : value;
}

} // namespace machinery

template <class T> HYB_INLINE T atomic_minimum(T *address, T value) {
  return machinery::update_number(address, [=](T old) { return machinery::extreme<true>(old, value); });
}

template <class T> HYB_INLINE T atomic_maximum(T *address, T value) {
  return machinery::update_number(address, [=](T old) { return machinery::extreme<false>(old, value); });
}

template <bool wants_less, class T> HYB_INLINE T replace_if(T *address, T value) {
  return machinery::update_number(address,
                                  [=](T old) { return (wants_less ? value < old : value > old) ? value : old; });
}

template <class T> HYB_INLINE T atomic_add_floating(T *address, T amount) {
#ifdef __CUDACC__
  // A thread's own stack has no atomic instructions. And the one for floats takes subnormal numbers as zero, which
  // changes a sum only if the amount is within 2^26 of being one.
  if (__isLocal(machinery::for_space_test(address)) || (sizeof(T) == 4 && fabs(amount) < T(0x1p-100)))
    return machinery::update_number(address, [=](T old) { return old + amount; });
#endif
  return atomicAdd(address, amount);
}

template <Order order, class T> HYB_INLINE T interlocked_add_floating(T *address, T amount) {
  if (order == ordered) volatile_fence();
  const T old = atomic_add_floating(address, amount);
  if (order == ordered) volatile_fence();
  return old;
}

// The size of T is a multiple of 16. Its address is too, unless the user gave a resident array memory that is not.
template <class T> HYB_INLINE T load_wide(const T *address) {
#ifdef __CUDACC__
  if (reinterpret_cast<uintptr_t>(address) % sizeof(::uint4) == 0) {
    ::uint4 words[sizeof(T) / sizeof(::uint4)];
    for (size_t i = 0; i < sizeof(T) / sizeof(::uint4); i++) words[i] = reinterpret_cast<const ::uint4 *>(address)[i];
    T value;
    memcpy(&value, words, sizeof value);
    return value;
  }
#endif
  return *address;
}

template <class T> HYB_INLINE void store_wide(T *address, T value) {
#ifdef __CUDACC__
  if (reinterpret_cast<uintptr_t>(address) % sizeof(::uint4) == 0) {
    ::uint4 words[sizeof(T) / sizeof(::uint4)];
    memcpy(words, &value, sizeof value);
    // Written in C++, nvcc may merge these stores with the narrow ones below.
    for (size_t i = 0; i < sizeof(T) / sizeof(::uint4); i++)
      asm volatile("st.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(reinterpret_cast<::uint4 *>(address) + i), "r"(words[i].x),
                   "r"(words[i].y), "r"(words[i].z), "r"(words[i].w)
                   : "memory");
    return;
  }
#endif
  *address = value;
}

} // namespace hyb

#endif
