// simd/structs.h: a struct for each lane, kept word by word, so that a field of all lanes is one register.
// Arrays and delegates count as structs.
#ifndef HYBRIDIZER_SIMD_STRUCTS_H
#define HYBRIDIZER_SIMD_STRUCTS_H

#include <hybridizer/simd/varying.h>
#include <hybridizer/values.h>

namespace hyb::simd {

template <size_t size>
using Unsigned =
    std::conditional_t<size == 8, uint64_t,
                       std::conditional_t<size == 4, uint32_t, std::conditional_t<size == 2, uint16_t, uint8_t>>>;

constexpr size_t lowest_bit(size_t value) {
  return value & (0 - value);
}

template <class T> using WordOf = Unsigned<lowest_bit(sizeof(T) | (alignof(T) >= 8 ? 8 : 4))>;

template <class T> struct Varying<T, true> {
  using Word = WordOf<T>;
  static constexpr int word_count = sizeof(T) / sizeof(Word);
  Varying<Word> words[word_count];

  Varying() = default;
  HYB_INLINE Varying(T value) {
    Word own[word_count];
    memcpy(own, &value, sizeof(T));
#pragma GCC unroll 16
    for (int word = 0; word < word_count; word++) words[word] = own[word];
  }

  HYB_INLINE T operator[](int lane) const {
    Word own[word_count];
#pragma GCC unroll 16
    for (int word = 0; word < word_count; word++) own[word] = words[word][lane];
    T value;
    memcpy(&value, own, sizeof(T));
    return value;
  }
};

template <class T> HYB_INLINE Varying<T, true> select(Mask mask, Varying<T, true> if_true, Varying<T, true> if_false) {
#pragma GCC unroll 16
  for (int word = 0; word < if_true.word_count; word++)
    if_true.words[word] = select(mask, if_true.words[word], if_false.words[word]);
  return if_true;
}

// The T at an offset that is a multiple of `alignment`.
template <class T, size_t alignment, class Word> HYB_INLINE Varying<T> read(const Varying<Word> *words, size_t offset) {
  if constexpr (std::is_class_v<T>) {
    Varying<T> value;
#pragma GCC unroll 16
    for (int word = 0; word < value.word_count; word++)
      value.words[word] = read<WordOf<T>, alignment>(words, offset + word * sizeof(WordOf<T>));
    return value;
  } else {
    using Bits = Unsigned<sizeof(T)>;
    Varying<Bits> bits;
    if constexpr (sizeof(T) <= sizeof(Word) && sizeof(T) <= alignment) {
      const size_t skipped = sizeof(T) == sizeof(Word) ? 0 : offset % sizeof(Word);
      bits = convert<Bits>(shift_right(words[offset / sizeof(Word)], int32_t(8 * skipped)));
    } else {
      using Half = Unsigned<sizeof(T) / 2>;
      bits = convert<Bits>(read<Half, alignment>(words, offset)) |
             shift_left(convert<Bits>(read<Half, alignment>(words, offset + sizeof(Half))), 8 * sizeof(Half));
    }
    if constexpr (sizeof(T) < 4)
      return convert<T>(bits);
    else
      return bits.template as<T>();
  }
}

template <size_t alignment, class T, class Word>
HYB_INLINE void write(Varying<Word> *words, size_t offset, Varying<T> value) {
  if constexpr (std::is_class_v<T>) {
#pragma GCC unroll 16
    for (int word = 0; word < value.word_count; word++)
      write<alignment>(words, offset + word * sizeof(WordOf<T>), value.words[word]);
  } else {
    using Bits = Unsigned<sizeof(T)>;
    Varying<Bits> bits;
    if constexpr (sizeof(T) < 4)
      bits = convert<Bits>(value);
    else
      bits = value.template as<Bits>();
    if constexpr (sizeof(T) > sizeof(Word) || sizeof(T) > alignment) {
      using Half = Unsigned<sizeof(T) / 2>;
      write<alignment>(words, offset, convert<Half>(bits));
      write<alignment>(words, offset + sizeof(Half), convert<Half>(shift_right(bits, 8 * sizeof(Half))));
    } else if constexpr (sizeof(T) == sizeof(Word)) {
      words[offset / sizeof(Word)] = bits;
    } else {
      const int32_t skipped = int32_t(8 * (offset % sizeof(Word)));
      Varying<Word> &word = words[offset / sizeof(Word)];
      word = (word & Word(~(Word(largest<Bits>) << skipped))) | shift_left(convert<Word>(bits), skipped);
    }
  }
}

template <class Field, size_t offset, class T> HYB_INLINE Varying<Field> field(const Varying<T> &whole) {
  return read<Field, lowest_bit(offset | 8)>(whole.words, offset);
}

// The struct with another value in one field.
template <size_t offset, class T, class Field> HYB_INLINE Varying<T> with(Varying<T> whole, Varying<Field> value) {
  write<lowest_bit(offset | 8)>(whole.words, offset, value);
  return whole;
}

template <size_t offset, class Field, class T> HYB_INLINE T uniform_with(T whole, Field value) {
  memcpy(reinterpret_cast<uint8_t *>(&whole) + offset, &value, sizeof(Field));
  return whole;
}

template <class To, class From> HYB_INLINE Varying<To> bit_cast(Varying<From> value) {
  Varying<WordOf<From>> words[sizeof(From) / sizeof(WordOf<From>)];
  write<8>(words, 0, value);
  return read<To, 8>(words, 0);
}

template <class T, int rank> HYB_INLINE Varying<T *> data(const Varying<Array<T, rank>> &array) {
  return field<T *, offsetof(Array<T>, data)>(array);
}

template <class T, int rank> HYB_INLINE Varying<int32_t> length(const Varying<Array<T, rank>> &array) {
  return field<int32_t, offsetof(Array<T>, length)>(array);
}

} // namespace hyb::simd

#endif
