// checks.h: the operations that throw in .NET. `position` is an index into the manifest's positions.
#ifndef HYBRIDIZER_CHECKS_H
#define HYBRIDIZER_CHECKS_H

#include <hybridizer/arithmetic.h>
#include <hybridizer/values.h>

namespace hyb {

template <class T> HYB_INLINE void check_null(Thread &thread, T reference, int32_t position) {
  if (reference == nullptr) fault(thread, HYB_FAULT_NULL, position);
}

// A null array has length 0, so one comparison serves both faults.
template <class T, class Index>
HYB_INLINE void check_index(Thread &thread, Array<T> array, Index index, int32_t position) {
  if (compared(Bits<Index>(index)) >= uint32_t(array.length))
    fault(thread, array.data == nullptr ? HYB_FAULT_NULL : HYB_FAULT_INDEX, position, index, array.length);
}

template <class T> HYB_INLINE void check_division(Thread &thread, T dividend, T divisor, int32_t position) {
  if (divisor == 0) fault(thread, HYB_FAULT_DIVIDE, position);
  if constexpr (std::is_signed_v<T>)
    if (divisor == -1 && dividend == smallest<T>) fault(thread, HYB_FAULT_OVERFLOW, position);
}

template <class T> HYB_INLINE bool sum_fits(T a, T b) {
  const T sum = add(a, b);
  return !(std::is_signed_v<T> ? is_negative((a ^ sum) & (b ^ sum)) : compared(sum) < compared(a));
}

template <class T> HYB_INLINE bool difference_fits(T a, T b) {
  return !(std::is_signed_v<T> ? is_negative((a ^ b) & (a ^ subtract(a, b))) : compared(a) < compared(b));
}

template <class T> HYB_INLINE bool product_fits(T a, T b) {
  using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
  const T product = multiply(a, b);
  return sizeof(T) == 4 ? multiply(Wide(a), Wide(b)) == product
                        : multiply_high(Wide(a), Wide(b)) == (is_negative(product) ? Wide(-1) : Wide(0));
}

template <class From, class To> HYB_INLINE bool conversion_fits(From value, To /*any*/) {
  if constexpr (std::is_floating_point_v<From>) {
    const double whole = compared(::trunc(double(value)));
    return whole >= double(smallest<To>) && whole < double(largest<To> / 2 + 1) * 2;
  } else {
    return From(To(value)) == value && is_negative(To(value)) == is_negative(value);
  }
}

template <class T> HYB_INLINE T add_checked(Thread &thread, T a, T b, int32_t position) {
  if (!sum_fits(a, b)) fault(thread, HYB_FAULT_OVERFLOW, position);
  return add(a, b);
}

template <class T> HYB_INLINE T subtract_checked(Thread &thread, T a, T b, int32_t position) {
  if (!difference_fits(a, b)) fault(thread, HYB_FAULT_OVERFLOW, position);
  return subtract(a, b);
}

template <class T> HYB_INLINE T multiply_checked(Thread &thread, T a, T b, int32_t position) {
  if (!product_fits(a, b)) fault(thread, HYB_FAULT_OVERFLOW, position);
  return multiply(a, b);
}

template <class To, class From> HYB_INLINE To convert_checked(Thread &thread, From value, int32_t position) {
  if (!conversion_fits(value, To())) fault(thread, HYB_FAULT_OVERFLOW, position);
  return To(value);
}

// For an exception that a handler gets first.
HYB_INLINE int32_t fault_position(const Thread &, int32_t position) {
  return position;
}

// No handler has taken it.
[[noreturn]] HYB_INLINE void rethrow(const Thread &thread, int32_t kind, int32_t position, int64_t a, int64_t b) {
  fault(thread, static_cast<HybFaultKind>(kind), position, a, b);
}

// The second value of a HYB_FAULT_THROW.
HYB_INLINE int64_t thrown_object(const void *exception) {
  return -reinterpret_cast<intptr_t>(exception);
}

// Each pair is the first and the last element of a range.
template <class A, class B>
HYB_INLINE bool are_apart(const A *first, const A *last, const B *other, const B *other_last) {
  return reinterpret_cast<uintptr_t>(last + 1) <= reinterpret_cast<uintptr_t>(other) ||
         reinterpret_cast<uintptr_t>(other_last + 1) <= reinterpret_cast<uintptr_t>(first);
}

} // namespace hyb

#endif
