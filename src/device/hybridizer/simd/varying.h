// simd/varying.h: a value for each lane, and the operators on numbers and pointers, with .NET's results.
// A lane that a mask leaves out may hold anything, so nothing here may trap.
#ifndef HYBRIDIZER_SIMD_VARYING_H
#define HYBRIDIZER_SIMD_VARYING_H

#include <hybridizer/arithmetic.h>
#include <hybridizer/simd/registers.h>

namespace hyb::simd {

template <class T, bool is_struct = std::is_class_v<T>> struct Varying;
using Mask = Varying<bool>;

// What a lane holds. Small integers are kept extended, and `true` is all ones.
template <class T>
using Lane = std::conditional_t<std::is_pointer_v<T>, uint64_t, std::conditional_t<(sizeof(T) < 4), int32_t, T>>;
// Integers wrap only without their sign.
template <class T>
using Wrapping = std::conditional_t<std::is_floating_point_v<T>, T, std::make_unsigned_t<SignedOf<T>>>;

// Sets each register of `result` to an expression in `part`. A loop would cost the compiler more.
#define HYB_FOR_PARTS(result, ...)                                                                                     \
  do {                                                                                                                 \
    using Part = std::remove_reference_t<decltype((result).parts[0])>;                                                 \
    {                                                                                                                  \
      [[maybe_unused]] constexpr int part = 0;                                                                         \
      (result).parts[0] = Part(__VA_ARGS__);                                                                           \
    }                                                                                                                  \
    if constexpr (sizeof(result) > sizeof(Part)) {                                                                     \
      [[maybe_unused]] constexpr int part = sizeof(result) / sizeof(Part) - 1;                                         \
      (result).parts[part] = Part(__VA_ARGS__);                                                                        \
    }                                                                                                                  \
  } while (false)

#define HYB_OPERATOR(operation, Operand)                                                                               \
  friend HYB_INLINE Varying operator operation(Varying a, Varying b) {                                                 \
    HYB_FOR_PARTS(a, Register<Operand>(a.parts[part]) operation Register<Operand>(b.parts[part]));                     \
    return a.extended();                                                                                               \
  }

#define HYB_COMPARISON(operation, name, first, second)                                                                 \
  friend HYB_INLINE Mask operator operation(Varying a, Varying b) {                                                    \
    Varying<SignedOf<Own>> holds;                                                                                      \
    HYB_FOR_PARTS(holds, registers::name<Own>((first).parts[part], (second).parts[part]));                             \
    return holds.template low_words<bool>();                                                                           \
  }

template <class T> struct Varying<T, false> {
  using Own = Lane<T>;
  Register<Own> parts[sizeof(Own) / 4];

  Varying() = default;
  // Subtracting zero is how the extensions broadcast; unlike adding it, that keeps -0.0.
  HYB_INLINE Varying(T value) {
    HYB_FOR_PARTS(*this, Own(std::is_same_v<T, bool> ? -Own(value) : Own(value)) - Register<Own>{});
  }

  // By way of a copy, since an index that is not constant would keep the value itself out of registers.
  HYB_INLINE T operator[](int lane) const {
    Own lanes[lane_count];
    registers::store<Own>(lanes, parts[0]);
    if constexpr (sizeof(Own) == 8) registers::store<Own>(lanes + lane_count / 2, parts[1]);
    return T(lanes[lane]);
  }

  // After an operation on a small integer that may have set its upper bits.
  HYB_INLINE Varying extended() const {
    Varying result = *this;
    if constexpr (sizeof(T) < 4 && !std::is_same_v<T, bool>) {
      constexpr int unused = 32 - 8 * sizeof(T);
      const Register<uint32_t> high = Register<uint32_t>(parts[0]) << unused;
      HYB_FOR_PARTS(result, Register<std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>>(high) >> unused);
    }
    return result;
  }

  template <class To> HYB_INLINE Varying<To> low_words() const {
    Varying<To> result;
    if constexpr (sizeof(Own) == 8)
      HYB_FOR_PARTS(result, registers::low_words(Register<int64_t>(parts[0]), Register<int64_t>(parts[1])));
    else
      HYB_FOR_PARTS(result, parts[0]);
    return result;
  }

  HYB_OPERATOR(+, Wrapping<Own>)
  HYB_OPERATOR(-, Wrapping<Own>)
  HYB_OPERATOR(*, Wrapping<Own>)
  HYB_OPERATOR(/, Own)
  HYB_OPERATOR(&, SignedOf<Own>)
  HYB_OPERATOR(|, SignedOf<Own>)
  HYB_OPERATOR(^, SignedOf<Own>)
  HYB_COMPARISON(==, equal, a, b)
  HYB_COMPARISON(<, less, a, b)
  HYB_COMPARISON(<=, less_equal, a, b)
  HYB_COMPARISON(>, less, b, a)
  HYB_COMPARISON(>=, less_equal, b, a)

  friend HYB_INLINE Mask operator!=(Varying a, Varying b) {
    const Varying<Own> left = a.template as<Own>();
    return ~(left == b.template as<Own>());
  }

  friend HYB_INLINE Varying operator-(Varying a) {
    HYB_FOR_PARTS(a, -Register<Wrapping<Own>>(a.parts[part]));
    return a.extended();
  }

  friend HYB_INLINE Varying operator~(Varying a) {
    HYB_FOR_PARTS(a, ~a.parts[part]);
    return a.extended();
  }

  // The same bits, as a type whose lanes are as wide.
  template <class To> HYB_INLINE Varying<To> as() const {
    Varying<To> result;
    HYB_FOR_PARTS(result, parts[part]);
    return result;
  }
};

#undef HYB_OPERATOR
#undef HYB_COMPARISON

template <class T> HYB_INLINE Varying<T> spread(T value) {
  return Varying<T>(value);
}

// A uniform condition is better tested than spread.
HYB_INLINE Mask operator&(bool uniform, Mask mask) {
  return uniform ? mask : Mask(false);
}

HYB_INLINE Mask operator&(Mask mask, bool uniform) {
  return uniform & mask;
}

HYB_INLINE uint32_t bits(Mask mask) {
  return registers::bits<int32_t>(mask.parts[0]);
}

HYB_INLINE bool any(Mask mask) {
  return bits(mask) != 0;
}

HYB_INLINE bool all(Mask mask) {
  return bits(mask) == (1U << lane_count) - 1;
}

// The mask is not empty.
HYB_INLINE int32_t first(Mask mask) {
  return __builtin_ctz(bits(mask));
}

HYB_INLINE int32_t last(Mask mask) {
  return 31 - __builtin_clz(bits(mask));
}

// As a cast in C++. A floating-point value has to fit the integer that it becomes.
template <class To, class From> HYB_INLINE Varying<To> convert(Varying<From> value) {
  using Source = Lane<From>;
  using Target = Lane<To>;
  Varying<To> result;
  if constexpr (std::is_same_v<To, bool>) {
    return value != From{};
  } else if constexpr (std::is_same_v<From, bool>) {
    return convert<To>(value.template as<int32_t>() & 1);
  } else if constexpr (sizeof(Source) == sizeof(Target)) {
    HYB_FOR_PARTS(result, __builtin_convertvector(value.parts[part], Register<Target>));
  } else if constexpr (sizeof(Source) < sizeof(Target)) {
    HYB_FOR_PARTS(result, registers::widen<Target, Source>(registers::half<Source, part>(value.parts[0])));
  } else if constexpr (std::is_integral_v<Source> && std::is_integral_v<Target>) {
    result = value.template low_words<To>();
  } else {
    result.parts[0] = registers::join<Target>(__builtin_convertvector(value.parts[0], HalfRegister<Target>),
                                              __builtin_convertvector(value.parts[1], HalfRegister<Target>));
  }
  return result.extended();
}

// A mask with lanes as wide as those of T.
template <class T> HYB_INLINE Varying<SignedOf<Lane<T>>> condition_for(Mask mask) {
  return convert<SignedOf<Lane<T>>>(mask.as<int32_t>());
}

template <class T>
HYB_INLINE Varying<T, false> select(Mask mask, Varying<T, false> if_true, Varying<T, false> if_false) {
  const auto condition = condition_for<T>(mask);
  HYB_FOR_PARTS(if_true, registers::blend<Lane<T>>(condition.parts[part], if_true.parts[part], if_false.parts[part]));
  return if_true;
}

// start, start + step and so on. A pointer's step is in bytes.
template <class T> HYB_INLINE Varying<T> ramp(T start, int32_t step = 1) {
  static constexpr Lane<T> numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Varying<Lane<T>> lanes;
  HYB_FOR_PARTS(lanes, registers::load<Lane<T>>(numbers + part * lane_count / 2));
  return (lanes * Lane<T>(step) + Lane<T>(start)).template as<T>();
}

HYB_INLINE Mask first_lanes(int32_t count) {
  return ramp(0) < count;
}

template <class To, class From> HYB_INLINE Varying<To> saturate(Varying<From> value) {
  constexpr From above = From(largest<To> / 2 + 1) * 2, lowest = From(smallest<To>);
  const Varying<To> inside = convert<To>(select((value > lowest) & (value < above), value, spread(From(0))));
  return select(value >= above, spread(largest<To>), select(value <= lowest, spread(smallest<To>), inside));
}

#define HYB_SHIFT(name, operation, Operand)                                                                            \
  template <class T> HYB_INLINE Varying<T> name(Varying<T> value, int32_t count) {                                     \
    HYB_FOR_PARTS(value, Register<Operand>(value.parts[part]) operation(count &(8 * sizeof(Lane<T>) - 1)));            \
    return value.extended();                                                                                           \
  }                                                                                                                    \
  template <class T, class Count> HYB_INLINE Varying<T> name(Varying<T> value, Varying<Count> count) {                 \
    const Varying<Operand> counts = convert<Operand>(count) & (8 * sizeof(Lane<T>) - 1);                               \
    HYB_FOR_PARTS(value, Register<Operand>(value.parts[part]) operation counts.parts[part]);                           \
    return value.extended();                                                                                           \
  }
HYB_SHIFT(shift_left, <<, Wrapping<Lane<T>>)
HYB_SHIFT(shift_right, >>, Lane<T>)
#undef HYB_SHIFT

// The compiler multiplies instead.
template <auto divisor, class T> HYB_INLINE Varying<T> divide(Varying<T> dividend) {
  HYB_FOR_PARTS(dividend, dividend.parts[part] / Lane<T>(divisor));
  return dividend;
}

template <auto divisor, class T> HYB_INLINE Varying<T> remainder(Varying<T> dividend) {
  return dividend - divide<divisor>(dividend) * T(divisor);
}

// For 4 bytes. No quotient of such numbers is so close to a whole number that a double would round to it.
template <class T> HYB_INLINE Varying<T> divide(Varying<T> dividend, Varying<T> divisor, Mask mask) {
  Varying<double> wide = convert<double>(dividend);
  const Varying<double> wide_divisor = convert<double>(select(mask, divisor, spread(T(1))));
  HYB_FOR_PARTS(wide, registers::divide_exactly(wide.parts[part], wide_divisor.parts[part]));
  return convert<T>(wide);
}

// A reciprocal that is a little too large keeps a whole quotient whole, and takes no other one to the next.
template <class T> HYB_INLINE Varying<T> divide(Varying<T> dividend, std::common_type_t<T> divisor, Mask) {
  return convert<T>(convert<double>(dividend) * ((1 + 0x1p-40) / double(divisor)));
}

template <class T, class Divisor> HYB_INLINE Varying<T> remainder(Varying<T> dividend, Divisor divisor, Mask mask) {
  return dividend - divide(dividend, divisor, mask) * divisor;
}

} // namespace hyb::simd

#endif
