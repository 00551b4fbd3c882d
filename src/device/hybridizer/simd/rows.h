// simd/rows.h: accesses in a loop in which each lane walks along a row of its own. In place of a gather or a scatter in
// each iteration, a window moves a piece of all the rows at once, and transposes it. The mask stays the same all
// through the loop, whose counter goes from `first` up to `limit`.
#ifndef HYBRIDIZER_SIMD_ROWS_H
#define HYBRIDIZER_SIMD_ROWS_H

#include <hybridizer/simd/locals.h>

namespace hyb::simd {

// Where a window starts in each row. Word is an integer as large as the elements.
template <class Word> struct RowPieces {
  // Pieces of 16 bytes are loaded and stored straight into their place in a register, which saves most shuffles.
  static constexpr uint32_t side = 16 / sizeof(Word), parts = sizeof(Word) / 4, part_lanes = lane_count / parts;
  static constexpr size_t prefetched_bytes = 256;
  Word *starts[lane_count];

  // Idle lanes get a row that is no one's.
  HYB_INLINE RowPieces(const Varying<Word *> &addresses, uint32_t lanes, Word *spare) {
    memcpy(starts, &addresses, sizeof starts);
    for (uint32_t idle = ~lanes & ((1U << lane_count) - 1); idle != 0; idle &= idle - 1)
      starts[__builtin_ctz(idle)] = spare;
    // The processor does not follow so many short streams by itself.
    for (const Word *start : starts) __builtin_prefetch((const void *)(uintptr_t(start) + prefetched_bytes));
  }

  // Each row is finished at one go, since rows that are a power of two apart evict each other from the cache.
  template <class Visit> HYB_INLINE void for_each_register(uint32_t whole, Visit visit) const {
#pragma GCC unroll 4
    for (uint32_t group = 0; group < parts * side; group++) {
      for (uint32_t step = 0; step < whole; step += side)
        visit(step + group % side, group / side, starts + group / side * part_lanes + group % side, step);
    }
  }

  static HYB_INLINE void transpose(Varying<Word> *window, uint32_t whole) {
    for (uint32_t step = 0; step < whole; step += side) {
      for (uint32_t part = 0; part < parts; part++) registers::transpose_pieces<Word>(&window[step].parts[part], parts);
    }
  }
};

template <class Word, uint32_t size>
HYB_NOINLINE void fill_window(Varying<Word> *window, const Varying<Word *> &addresses, uint32_t lanes, uint32_t count) {
  static Word zeros[size];
  const RowPieces<Word> rows(addresses, lanes, zeros);
  const uint32_t whole = count - count % rows.side;
  rows.for_each_register(whole, [&](uint32_t item, uint32_t part, Word *const *starts, uint32_t step) {
    window[item].parts[part] = registers::load_pieces<Word>(starts, step);
  });
  rows.transpose(window, whole);
  for (uint32_t step = whole; step < count; step++) {
    for (int lane = 0; lane < lane_count; lane++)
      memcpy(reinterpret_cast<Word *>(window + step) + lane, rows.starts[lane] + step, sizeof(Word));
  }
}

// The addresses are those of the last of the `count` steps.
template <class Word, uint32_t size>
HYB_NOINLINE void flush_window(Varying<Word> *window, const Varying<Word *> &addresses, uint32_t lanes,
                               uint32_t count) {
  Word dropped[size];
  const Varying<uint64_t> starts = addresses.template as<uint64_t>() - uint64_t{(count - 1) * sizeof(Word)};
  const RowPieces<Word> rows(starts.as<Word *>(), lanes, dropped);
  const uint32_t whole = count - count % rows.side;
  rows.transpose(window, whole);
  rows.for_each_register(whole, [&](uint32_t item, uint32_t part, Word *const *own_starts, uint32_t step) {
    registers::store_pieces<Word>(own_starts, step, window[item].parts[part]);
  });
  for (uint32_t step = whole; step < count; step++) {
    for (int lane = 0; lane < lane_count; lane++)
      memcpy(rows.starts[lane] + step, reinterpret_cast<Word *>(window + step) + lane, sizeof(Word));
  }
}

// Returns whether the window has to be filled for these rows, and notes that it will be.
template <class T> HYB_INLINE bool renew(Varying<uint64_t> &contents, Varying<T *> address, Mask mask, uint32_t count) {
  // No address uses the highest byte.
  const Varying<uint64_t> before = contents, wanted = address.template as<uint64_t>() ^ uint64_t { count } << 56;
  if (!any(mask & (before != wanted))) return false;
  contents = select(mask, wanted, spread(uint64_t{0}));
  return true;
}

// `contents` is for rows that nothing writes, and starts as zeros.
template <class T, int size>
HYB_INLINE Varying<T> load_along_row(Interleaved<T, size> *storage, Varying<T *> address, Mask mask, int32_t counter,
                                     int32_t first, int32_t limit, Varying<uint64_t> *contents = nullptr) {
  using Word = Unsigned<sizeof(T)>;
  auto *window = reinterpret_cast<Varying<Word> *>(storage);
  const uint32_t place = (uint32_t(counter) - uint32_t(first)) % size;
  if (__builtin_expect(place == 0, false)) {
    const uint32_t left = uint32_t(limit) - uint32_t(counter), count = left < size ? left : size;
    if (contents == nullptr || renew(*contents, address, mask, count))
      fill_window<Word, size>(window, address.template as<Word *>(), bits(mask), count);
  }
  return window[place].template as<T>();
}

template <class T, int size>
HYB_INLINE void store_along_row(Interleaved<T, size> *storage, Varying<T *> address, Varying<T> value, Mask mask,
                                int32_t counter, int32_t first, int32_t limit) {
  using Word = Unsigned<sizeof(T)>;
  auto *window = reinterpret_cast<Varying<Word> *>(storage);
  const uint32_t place = (uint32_t(counter) - uint32_t(first)) % size;
  HYB_FOR_PARTS(window[place], value.parts[part]);
  if (__builtin_expect(place == size - 1 || counter == limit - 1, false))
    flush_window<Word, size>(window, address.template as<Word *>(), bits(mask), place + 1);
}

} // namespace hyb::simd

#endif
