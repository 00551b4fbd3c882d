// sorting.h: Batcher's odd-even merge sort, for the kernel library's Sorting. It has no branch, and all its indices are
// constants, so the numbers stay in registers and the lanes of a warp stay together.
#ifndef HYBRIDIZER_SORTING_H
#define HYBRIDIZER_SORTING_H

#include <hybridizer/basics.h>

#include <utility>

namespace hyb {
namespace machinery {

template <class T> HYB_INLINE void order(T &first, T &second) {
  const T low = second < first ? second : first, high = second < first ? first : second;
  first = low;
  second = high;
}

template <int Step, int... Pairs, class T> HYB_INLINE void order_pairs(T *keys, std::integer_sequence<int, Pairs...>) {
  (order(keys[(2 * Pairs + 1) * Step], keys[(2 * Pairs + 2) * Step]), ...);
}

// Of `Count` keys that lie `Step` apart, and whose two halves are sorted.
template <int Count, int Step, class T> HYB_INLINE void merge_halves(T *keys) {
  if constexpr (Count == 2) {
    order(keys[0], keys[Step]);
  } else {
    merge_halves<Count / 2, 2 * Step>(keys);
    merge_halves<Count / 2, 2 * Step>(keys + Step);
    order_pairs<Step>(keys, std::make_integer_sequence<int, Count / 2 - 1>{});
  }
}

template <int Count, class T> HYB_INLINE void sort_network(T *keys) {
  if constexpr (Count > 1) {
    sort_network<Count / 2>(keys);
    sort_network<Count / 2>(keys + Count / 2);
    merge_halves<Count, 1>(keys);
  }
}

} // namespace machinery

// The run is a struct around one array, whose length is a power of two. No key is a NaN.
template <class Run> HYB_INLINE Run sorted(Run run) {
  auto &[keys] = run;
  machinery::sort_network<sizeof keys / sizeof keys[0]>(keys);
  return run;
}

} // namespace hyb

#endif
