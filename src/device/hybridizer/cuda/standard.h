// cuda/standard.h: the part of the standard headers that kernels use, for NVRTC, which has none. hyb makes each of
// their names lead here. NVRTC itself declares the mathematical functions, memcpy, printf, assert, size_t and placement
// new.
#ifndef HYBRIDIZER_CUDA_STANDARD_H
#define HYBRIDIZER_CUDA_STANDARD_H

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
// long or long long, as in the host's own header.
typedef decltype(sizeof 0) uint64_t, uintptr_t;
typedef decltype(static_cast<char *>(nullptr) - static_cast<char *>(nullptr)) int64_t, intptr_t;

#define INT8_MAX 127
#define INT16_MAX 32767
#define INT32_MAX 2147483647
#define INT64_MAX int64_t(9223372036854775807)
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX (~uint64_t(0))
#define SIZE_MAX UINT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INT64_C(value) int64_t(value##LL)
#define UINT64_C(value) uint64_t(value##ULL)
#define INT_MAX INT32_MAX
#define INT_MIN INT32_MIN
#define UINT_MAX UINT32_MAX
#define CHAR_BIT 8

#define INFINITY __builtin_bit_cast(float, 0x7F800000)
#define NAN __builtin_bit_cast(float, 0x7FC00000)
#define FLT_MAX 0x1.FFFFFEp127F
#define FLT_MIN 0x1p-126F
#define FLT_EPSILON 0x1p-23F
#define DBL_MAX 0x1.FFFFFFFFFFFFFp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define M_PI 3.14159265358979323846
#define M_E 2.71828182845904523536

#ifndef offsetof
#define offsetof(Type, member) size_t(__INTADDR__(&static_cast<Type *>(0)->member))
#endif

namespace std {

using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::intptr_t, ::ptrdiff_t;
using ::size_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t, ::uintptr_t;
using nullptr_t = decltype(nullptr);

template <bool Value> struct bool_constant { static constexpr bool value = Value; };
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class A, class B> inline constexpr bool is_same_v = false;
template <class T> inline constexpr bool is_same_v<T, T> = true;

namespace hyb_traits {

template <class T> struct Is { using type = T; };
template <bool Condition, class Then, class Else> struct Choice : Is<Then> {};
template <class Then, class Else> struct Choice<false, Then, Else> : Is<Else> {};
template <class T> struct Referred : Is<T> {};
template <class T> struct Referred<T &> : Is<T> {};
template <class T> struct Referred<T &&> : Is<T> {};

template <class T> struct Unsigned : Is<T> {};
template <> struct Unsigned<char> : Is<unsigned char> {};
template <> struct Unsigned<signed char> : Is<unsigned char> {};
template <> struct Unsigned<short> : Is<unsigned short> {};
template <> struct Unsigned<char16_t> : Is<unsigned short> {};
template <> struct Unsigned<int> : Is<unsigned> {};
template <> struct Unsigned<long> : Is<unsigned long> {};
template <> struct Unsigned<long long> : Is<unsigned long long> {};

template <class T, class... Types>
inline constexpr bool is_among = (is_same_v<const volatile T, const volatile Types> || ...);
template <class T> inline constexpr bool is_pointer = false;
template <class T> inline constexpr bool is_pointer<T *const volatile> = true;

} // namespace hyb_traits

template <bool Condition, class Then, class Else>
using conditional_t = typename hyb_traits::Choice<Condition, Then, Else>::type;
template <class T> using remove_reference_t = typename hyb_traits::Referred<T>::type;
template <class T> using make_unsigned_t = typename hyb_traits::Unsigned<T>::type;
template <class A, class B = A> using common_type_t = decltype(true ? A() : B());

template <class T> inline constexpr bool is_void_v = hyb_traits::is_among<T, void>;
template <class T> inline constexpr bool is_pointer_v = hyb_traits::is_pointer<const volatile T>;
template <class T> inline constexpr bool is_floating_point_v = hyb_traits::is_among<T, float, double>;
template <class T>
inline constexpr bool is_signed_v = hyb_traits::is_among<T, signed char, short, int, long, long long, float, double> ||
                                    (hyb_traits::is_among<T, char> && char(-1) < 0);
template <class Base, class Derived> inline constexpr bool is_base_of_v = __is_base_of(Base, Derived);
template <class T> inline constexpr size_t extent_v = 0;
template <class T, size_t Count> inline constexpr size_t extent_v<T[Count]> = Count;
template <class T>
inline constexpr bool is_scalar_v = !__is_class(T) && !__is_union(T) && !is_void_v<T> && extent_v<T> == 0;

template <class T, T... Values> struct integer_sequence {};

namespace hyb_traits {
template <class T, int Count, T... Values> struct Sequence : Sequence<T, Count - 1, Count - 1, Values...> {};
template <class T, T... Values> struct Sequence<T, 0, Values...> : Is<integer_sequence<T, Values...>> {};
} // namespace hyb_traits

template <class T, T Count> using make_integer_sequence = typename hyb_traits::Sequence<T, Count>::type;

} // namespace std

#endif
