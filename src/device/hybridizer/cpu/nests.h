// cpu/nests.h: parallel loops over two or three axes that tuning has put in order. Cores take cells: rectangles of one
// layer. The body takes its indices from the innermost axis to the outermost.
#ifndef HYBRIDIZER_CPU_NESTS_H
#define HYBRIDIZER_CPU_NESTS_H

#include <hybridizer/cpu/parallel.h>
#include <hybridizer/loops.h>

namespace hyb {
namespace machinery {

struct Cell {
  int32_t layer;
  Axis rows, columns;
};

// Cells shrink from the most to the least, the height first, until each core has `per_core` of them.
struct CellSizes {
  uint32_t most_height, most_width, least_height, least_width, per_core;
};

constexpr CellSizes long_rows = {64, 4096, 1, 16, 32};
// The lines that a patch uses only a part of at a time stay in the cache until it is through with them.
constexpr CellSizes square_patches = {256, 32, 16, 16, 8};

using CellRunner = void (*)(const void *work, Thread &thread, Cell cell);

// At most `count` indices, from a place on.
HYB_INLINE Axis part_of(Axis axis, uint32_t place, uint32_t count) {
  return {axis.at(place), axis.count() - place > count ? axis.at(place + count) : axis.to};
}

// No template, so that a satellite compiles it once and not for each loop.
HYB_NOINLINE inline void spread_cells(const Launch &launch, Axis layers, Axis rows, Axis columns, CellSizes sizes,
                                      CellRunner run, const void *work) {
  uint32_t height = sizes.most_height, width = sizes.most_width;
  uint64_t down = 0, across = 0;
  for (;; (height > sizes.least_height ? height : width) /= 2) {
    down = (rows.count() - 1) / height + 1, across = (columns.count() - 1) / width + 1;
    const bool is_least = height <= sizes.least_height && width <= sizes.least_width;
    if (is_least || layers.count() * down * across >= uint64_t{sizes.per_core} * uint64_t(worker_count())) break;
  }
  spread(launch, layers.count() * down * across, [=](Thread &thread, uint64_t begin, uint64_t end) {
    for (uint64_t cell = begin; cell < end; cell++)
      run(work, thread,
          {layers.at(uint32_t(cell / across / down)), part_of(rows, uint32_t(cell / across % down) * height, height),
           part_of(columns, uint32_t(cell % across) * width, width)});
  });
  if (has_faulted(launch)) throw ThreadExit{};
}

// No store through a pointer can change the copy, so it can stay in registers.
template <int Count, class Work> void run_cell(const void *work, Thread &thread, Cell cell) {
  const Work own = *static_cast<const Work *>(work);
  own.template run<Count>(thread, cell);
}

template <const CellSizes &Sizes, class Body> struct Points {
  static constexpr CellSizes sizes = Sizes;
  Body body;

  template <int Count> HYB_INLINE void run(Thread &thread, Cell cell) const {
    for (int32_t row = cell.rows.from; row < cell.rows.to; row++) {
      check_stop(thread, HYB_STOP_BETWEEN_ITERATIONS);
      for (int32_t column = cell.columns.from; column < cell.columns.to; column++)
        call_in_layer<Count>(cell.layer, body, thread, column, row);
    }
  }
};

} // namespace machinery

template <uint32_t Depth, class Body> HYB_INLINE auto collapsed(Body body) {
  return machinery::Points<machinery::long_rows, Body>{body};
}

template <class Body> HYB_INLINE auto patches(Body body) {
  return machinery::Points<machinery::square_patches, Body>{body};
}

template <int Count, class Work> HYB_INLINE void parallel_nest(Thread &thread, const Axis (&bounds)[Count], Work work) {
  using namespace machinery;
  const Axes<Count> axes(bounds);
  if (axes.is_empty()) return;
  spread_cells(*thread.launch, layers_of(axes), rows_of(axes), columns_of(axes), Work::sizes, run_cell<Count, Work>,
               &work);
}

template <int Number = 0, int Count, class Work>
HYB_INLINE void staged_nest(Thread &thread, const Axis (&bounds)[Count], Work work) {
  parallel_nest(thread, bounds, work);
}

} // namespace hyb

#endif
