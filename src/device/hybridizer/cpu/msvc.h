// cpu/msvc.h: the built-in functions of GCC that the OMP flavor uses, from MSVC's intrinsics. The attributes are hints,
// which it does without. Every atomic operation is sequentially consistent, whatever order is asked for.
#ifndef HYBRIDIZER_CPU_MSVC_H
#define HYBRIDIZER_CPU_MSVC_H

#include <intrin.h>
#include <stdint.h>
#include <string.h>
#include <type_traits>

namespace hyb::msvc {

template <class To, class From> To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

inline int trailing_zeros(uint64_t value) {
  unsigned long place = 0;
  _BitScanForward64(&place, value);
  return int(place);
}

inline int highest_bit(uint64_t value) {
  unsigned long place = 0;
  _BitScanReverse64(&place, value);
  return int(place);
}

// Gives what was there.
template <class T> T swap_if(T *address, T expected, T value) {
  if constexpr (sizeof(T) == 1)
    return same_bits<T>(
        _InterlockedCompareExchange8((char *)address, same_bits<char>(value), same_bits<char>(expected)));
  else if constexpr (sizeof(T) == 2)
    return same_bits<T>(
        _InterlockedCompareExchange16((short *)address, same_bits<short>(value), same_bits<short>(expected)));
  else if constexpr (sizeof(T) == 4)
    return same_bits<T>(
        _InterlockedCompareExchange((long *)address, same_bits<long>(value), same_bits<long>(expected)));
  else
    return same_bits<T>(
        _InterlockedCompareExchange64((int64_t *)address, same_bits<int64_t>(value), same_bits<int64_t>(expected)));
}

template <class T> T load(const T *address) {
  _ReadWriteBarrier();
  const T value = *static_cast<const volatile T *>(address);
  _ReadWriteBarrier();
  return value;
}

template <class T> bool compare_exchange(T *address, T *expected, std::common_type_t<T> value) {
  const T wanted = *expected;
  *expected = swap_if(address, wanted, value);
  return memcmp(expected, &wanted, sizeof wanted) == 0;
}

template <class T, class Change> T update(T *address, Change change) {
  T old = load(address);
  while (!compare_exchange(address, &old, T(change(old)))) {
  }
  return old;
}

template <class T> T exchange(T *address, std::common_type_t<T> value, int) {
  return update(address, [=](T) { return value; });
}

template <class T> T fetch_add(T *address, std::common_type_t<T> value, int) {
  return update(address, [=](T old) { return uint64_t(old) + uint64_t(value); });
}

template <class T> T fetch_and(T *address, std::common_type_t<T> value, int) {
  return update(address, [=](T old) { return old & value; });
}

template <class T> T fetch_or(T *address, std::common_type_t<T> value, int) {
  return update(address, [=](T old) { return old | value; });
}

template <class T> bool are_ordered_and_differ(T x, T y) {
  return x < y || x > y;
}

inline int first_set(int value) {
  return value != 0 ? trailing_zeros(uint32_t(value)) + 1 : 0;
}

} // namespace hyb::msvc

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): GCC's names
#define __attribute__(attributes)
#define __builtin_clz(value) (31 - hyb::msvc::highest_bit(uint32_t(value)))
#define __builtin_clzll(value) (63 - hyb::msvc::highest_bit(value))
#define __builtin_ctz(value) hyb::msvc::trailing_zeros(uint32_t(value))
#define __builtin_ctzll(value) hyb::msvc::trailing_zeros(value)
#define __builtin_expect(value, expected) (value)
#define __builtin_fabsf fabsf
#define __builtin_ffs hyb::msvc::first_set
#define __builtin_islessgreater hyb::msvc::are_ordered_and_differ
#define __builtin_popcount(value) int(__popcnt(value))
#define __builtin_popcountll(value) int(__popcnt64(value))
#define __builtin_unreachable() __assume(0)

#ifndef __ATOMIC_RELAXED
enum { __ATOMIC_RELAXED, __ATOMIC_ACQUIRE = 2, __ATOMIC_RELEASE, __ATOMIC_ACQ_REL, __ATOMIC_SEQ_CST };
#endif
#define __atomic_compare_exchange(address, expected, value, ...)                                                       \
  hyb::msvc::compare_exchange(address, expected, *(value))
#define __atomic_compare_exchange_n(address, expected, value, ...) hyb::msvc::compare_exchange(address, expected, value)
#define __atomic_exchange_n hyb::msvc::exchange
#define __atomic_fetch_add hyb::msvc::fetch_add
#define __atomic_fetch_and hyb::msvc::fetch_and
#define __atomic_fetch_or hyb::msvc::fetch_or
#define __atomic_load(address, result, order) (*(result) = hyb::msvc::load(address))
#define __atomic_load_n(address, order) hyb::msvc::load(address)
#define __atomic_store_n hyb::msvc::exchange
#define __atomic_thread_fence(order) __faststorefence()
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

#endif
