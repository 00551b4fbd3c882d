// gathering.h: atomic operations that can be combined ahead of time. cuda/totals.h and cpu/totals.h gather them.
#ifndef HYBRIDIZER_GATHERING_H
#define HYBRIDIZER_GATHERING_H

#include <hybridizer/atomics.h>
#include <hybridizer/primitives.h>
#include <hybridizer/values.h>

namespace hyb {

// Each has a value that changes nothing, the operation on two values, and the same on memory, atomically.
struct Sum {
  template <class T> static HYB_INLINE T neutral() {
    return T(-0.0);
  }
  template <class T> static HYB_INLINE T combine(T first, T second) {
    if constexpr (std::is_floating_point_v<T>)
      return first + second;
    else
      return add(first, second);
  }
  template <class T> static HYB_INLINE void update(T *address, T value) {
    if constexpr (std::is_floating_point_v<T>)
      atomic_add_floating(address, value);
    else
      atomic_add<relaxed>(address, value);
  }
};

template <bool is_and> struct Bitwise {
  template <class T> static HYB_INLINE T neutral() {
    return T(is_and ? -1 : 0);
  }
  template <class T> static HYB_INLINE T combine(T first, T second) {
    return is_and ? first & second : first | second;
  }
  template <class T> static HYB_INLINE void update(T *address, T value) {
    is_and ? atomic_and<relaxed>(address, value) : atomic_or<relaxed>(address, value);
  }
};

template <bool is_least> struct Extreme {
  template <class T> static HYB_INLINE T neutral() {
    if constexpr (std::is_floating_point_v<T>)
      return is_least ? T(INFINITY) : -T(INFINITY);
    else
      return is_least ? largest<T> : smallest<T>;
  }
  template <class T> static HYB_INLINE T combine(T first, T second) {
    return machinery::extreme<is_least>(first, second);
  }
  template <class T> static HYB_INLINE void update(T *address, T value) {
    is_least ? atomic_minimum(address, value) : atomic_maximum(address, value);
  }
};

using And = Bitwise<true>;
using Or = Bitwise<false>;
using Least = Extreme<true>;
using Greatest = Extreme<false>;

namespace machinery {

// An address that no iteration came to may not exist. Bits are compared, since the two zeros do not differ.
template <class Operation, class T> HYB_INLINE void publish_gathered(T *address, T value) {
  using Same = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  if (bit_cast<Same>(value) != bit_cast<Same>(Operation::template neutral<T>())) Operation::update(address, value);
}

} // namespace machinery

template <class Operation, class T> HYB_INLINE void add_to_total(T *own, T value) {
  *own = Operation::combine(*own, value);
}

template <class T> HYB_INLINE Array<T> first_elements(T *data, int64_t count) {
  return {data, count <= 0 ? 0 : count < largest<int32_t> ? int32_t(count) : largest<int32_t>, 0};
}

// The stand-in for a counter of tickets is two numbers. After the dry run they tell how many are wanted, and whether
// the counter is used at all. In the real run the first is the next ticket.
template <class T> HYB_INLINE void count_ticket(T *own, T amount) {
  own[0] = add(own[0], amount);
  own[1] = 1;
}

template <class T> HYB_INLINE T counted_ticket(T *own, T amount) {
  const T ticket = own[0];
  own[0] = add(ticket, amount);
  return ticket;
}

// These checks record their fault, but leave it to the caller to end the iteration: see tuning/tickets.h.
HYB_INLINE bool passes(Thread &thread, bool condition, int32_t kind, int64_t a, int64_t b, int32_t position) {
  if (__builtin_expect(condition, true)) return true;
#ifdef __CUDACC__
  machinery::record_fault(thread.launch->state, thread.launch->fault, kind, position, a, b);
#else
  machinery::record_fault(*thread.launch, {kind, position, {}, {thread.index.x, 0, 0}, {a, b}});
#endif
  return false;
}

template <class T, class Index>
HYB_INLINE bool passes_index(Thread &thread, Array<T> array, Index index, int32_t position) {
  return passes(thread, compared(Bits<Index>(index)) < uint32_t(array.length),
                array.data == nullptr ? HYB_FAULT_NULL : HYB_FAULT_INDEX, index, array.length, position);
}

} // namespace hyb

#endif
