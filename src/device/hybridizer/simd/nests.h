// simd/nests.h: the cells of cpu/nests.h, for a body that takes a gang: the first lane's column, and a mask.
#ifndef HYBRIDIZER_SIMD_NESTS_H
#define HYBRIDIZER_SIMD_NESTS_H

#include <hybridizer/cpu/nests.h>
#include <hybridizer/simd/varying.h>

namespace hyb::simd {

template <const machinery::CellSizes &Sizes, bool is_short, class Body> struct GangsInRows {
  static constexpr machinery::CellSizes sizes = Sizes;
  Body body;

  template <int Count>
  HYB_INLINE void run_gang(Thread &thread, int32_t column, int32_t row, int32_t layer, Mask mask) const {
    if constexpr (Count == 3)
      body(thread, column, row, layer, mask);
    else
      body(thread, column, row, mask);
  }

  // Here the mask is a constant. Returns how many columns it has done.
  template <int Count>
  __attribute__((flatten)) uint32_t run_full_gangs(Thread &thread, Axis columns, int32_t row, int32_t layer) const {
    uint32_t place = 0;
    for (; columns.count() - place >= lane_count; place += lane_count)
      run_gang<Count>(thread, columns.at(place), row, layer, true);
    return place;
  }

  // Only a short body is worth compiling twice.
  template <int Count> HYB_INLINE void run(Thread &thread, machinery::Cell cell) const {
    for (int32_t row = cell.rows.from; row < cell.rows.to; row++) {
      check_stop(thread, HYB_STOP_BETWEEN_ITERATIONS);
      uint32_t place = 0;
      if constexpr (is_short) place = run_full_gangs<Count>(thread, cell.columns, row, cell.layer);
      for (; place < cell.columns.count(); place += lane_count)
        run_gang<Count>(thread, cell.columns.at(place), row, cell.layer,
                        first_lanes(int32_t(cell.columns.count() - place)));
    }
  }
};

template <bool is_short, class Body> HYB_INLINE auto collapsed(Body body) {
  return GangsInRows<machinery::long_rows, is_short, Body>{body};
}

template <bool is_short, class Body> HYB_INLINE auto patches(Body body) {
  return GangsInRows<machinery::square_patches, is_short, Body>{body};
}

} // namespace hyb::simd

#endif
