// cuda/rectangles.h: what a guard asks of a jagged array before a nest takes it as a matrix: see tuning/rectangles.h.
// The threads of a block share each question, unless the thread `IsAlone` that runs a staged kernel's method asks it.
#ifndef HYBRIDIZER_CUDA_RECTANGLES_H
#define HYBRIDIZER_CUDA_RECTANGLES_H

#include <hybridizer/cuda/totals.h>

namespace hyb {
namespace machinery {

// Whether test(place) holds for all places below `count`.
template <bool IsAlone, class Test> HYB_INLINE bool holds_for_all(int32_t count, Test test) {
  bool holds = true;
#pragma unroll 8
  for (int32_t place = IsAlone ? 0 : threadIdx.x; place < count; place += IsAlone ? 1 : blockDim.x)
    holds &= test(place);
  return IsAlone ? holds : __syncthreads_and(holds) != 0;
}

// The starts of rows, by their low bits. Two rows that look alike only make the guard fail.
struct RowSet {
  static constexpr int32_t most_slots = HYB_BINS_BYTES / sizeof(uint32_t);

  uint32_t *slots;
  uint32_t mask, parts, part; // it holds only the rows of one part

  // False if the row was there, or may have been.
  template <bool Adds> HYB_INLINE bool lacks(const void *row) const {
    const uint32_t key = uint32_t(reinterpret_cast<uintptr_t>(row) >> 2) | 1;
    // Rows lie at even distances, which one product would keep for some of them.
    uint32_t hash = key * 0x9E3779B1U;
    hash = (hash ^ hash >> 15) * 0x9E3779B1U;
    if ((hash >> 28) % parts != part) return true;
    for (uint32_t probe = 0; probe <= mask; probe++) {
      uint32_t *const slot = &slots[((hash >> 15) + probe) & mask];
      const uint32_t found = Adds ? atomicCAS(slot, 0, key) : *slot;
      if (found == 0 || found == key) return found == 0;
    }
    return false;
  }
};

} // namespace machinery

// The length that all rows have. -1 if they differ, or are so many that looking would take longer than it saves.
template <bool IsAlone, class T> __device__ __noinline__ int32_t row_width(Array<Array<T>> rows) {
  constexpr int64_t most_looks = IsAlone ? 1 << 17 : 1 << 25;
  if (rows.length == 0 || int64_t{rows.length} * (IsAlone ? 1 : gridDim.x) > most_looks) return -1;
  const int32_t width = rows[0].length;
  const bool is_even =
      machinery::holds_for_all<IsAlone>(rows.length, [&](int32_t row) { return rows[row].length == width; });
  return is_even && width > 0 ? width : -1;
}

// No row has any of the elements from `first` to `last`.
template <bool IsAlone, class T, class Other>
__device__ __noinline__ bool rows_avoid(Array<Array<T>> rows, const Other *first, const Other *last) {
  return machinery::holds_for_all<IsAlone>(rows.length, [&](int32_t row) {
    return are_apart(rows[row].data, rows[row].data + rows[row].length - 1, first, last);
  });
}

// No array is in `written` twice, nor in `others` too.
template <bool IsAlone, class T, class Other>
__device__ __noinline__ bool rows_are_apart(Array<Array<T>> written, Array<Array<Other>> others) {
  using namespace machinery;
  constexpr int32_t part_rows = RowSet::most_slots / 2, most_parts = 4;
  if (written.length > most_parts * part_rows) return false;
  RowSet set = {static_cast<uint32_t *>(bins_memory()), 63, 1, 0};
  while (set.parts * part_rows < written.length) set.parts *= 2;
  while (set.mask < RowSet::most_slots - 1 && set.mask < 2 * written.length) set.mask = 2 * set.mask + 1;
  bool are_apart = true;
  for (; set.part < set.parts && are_apart; set.part++)
    are_apart =
        holds_for_all<IsAlone>(set.mask + 1, [&](int32_t slot) { return (set.slots[slot] = 0) == 0; }) &&
        holds_for_all<IsAlone>(written.length, [&](int32_t row) { return set.lacks<true>(written[row].data); }) &&
        holds_for_all<IsAlone>(others.length, [&](int32_t row) { return set.lacks<false>(others[row].data); });
  return are_apart;
}

} // namespace hyb

#endif
