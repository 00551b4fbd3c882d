// cuda/nests.h: parallel loops whose iterations go to threads in another way than they were written. They run on one
// row of whole blocks. The body takes its indices from the innermost axis to the outermost.
#ifndef HYBRIDIZER_CUDA_NESTS_H
#define HYBRIDIZER_CUDA_NESTS_H

#include <hybridizer/cuda/totals.h>
#include <hybridizer/loops.h>

namespace hyb {
namespace machinery {

constexpr uint32_t nest_threads = 256;

// The share of a block, or of a team, as a whole.
template <uint32_t Size> HYB_INLINE NarrowShare share_of_group(NarrowShare share) {
  return {share.rank / Size, share.count / Size};
}

// One digit of an odometer. Returns the carry.
HYB_INLINE uint32_t turn_digit(uint32_t &digit, uint32_t step, uint32_t size) {
  const uint32_t room = size - step;
  const bool carries = digit >= room;
  digit = carries ? digit - room : digit + step;
  return carries;
}

// Cuts the rows and columns into cells, and calls visit(layer, first row, first column) for this share of them. Only
// the start takes divisions. `Lanes` threads work on a cell together.
template <uint32_t Height, uint32_t Width, uint32_t Lanes = 1, int Count, class Visit>
HYB_INLINE void for_each_cell(Thread &thread, NarrowShare share, const Axes<Count> &axes, Visit visit) {
  const uint32_t rows = (rows_of(axes).count() - 1) / Height + 1, columns = (columns_of(axes).count() - 1) / Width + 1;
  uint32_t column = share.rank % columns, row = share.rank / columns, layer = 0;
  uint32_t column_step = share.count % columns, row_step = share.count / columns, layer_step = 0;
  if constexpr (Count == 3) {
    layer = row / rows, row %= rows;
    layer_step = row_step / rows, row_step %= rows;
  }
  const uint32_t layers = layers_of(axes).count();
  if (row >= rows || layer >= layers) return;
#pragma unroll 1
  for (;;) {
    visit(layers_of(axes).at(layer), row * Height, column * Width);
    const uint32_t down = row_step + turn_digit(column, column_step, columns);
    if constexpr (Count == 3) {
      const uint32_t onward = layer_step + turn_digit(row, down, rows);
      if (onward >= layers - layer) return;
      layer += onward;
    } else {
      if (down >= rows - row) return;
      row += down;
    }
    check_stop<Lanes>(thread, HYB_STOP_BETWEEN_ITERATIONS);
  }
}

// It stops counting far beyond what any grid holds.
template <uint32_t Height, uint32_t Width, int Count> HYB_INLINE uint64_t count_cells(const Axes<Count> &axes) {
  const uint64_t rows = (rows_of(axes).count() - 1) / Height + 1, columns = (columns_of(axes).count() - 1) / Width + 1;
  return min(rows * columns, uint64_t{UINT32_MAX}) * layers_of(axes).count();
}

// Runs the body for `Depth` rows of one column, or for as many as are left.
template <uint32_t Depth, int Count, class Body>
HYB_INLINE void take_rows(Thread &thread, const Axes<Count> &axes, Body &body, int32_t layer, uint32_t row,
                          uint32_t column) {
  const int32_t x = columns_of(axes).at(column), y = rows_of(axes).at(row);
  if (Depth == 1 || rows_of(axes).count() - row >= Depth) {
#pragma unroll
    for (int step = 0; step < Depth; step++) call_in_layer<Count>(layer, body, thread, x, y + step);
  } else {
#pragma unroll 1
    for (int32_t last = y; last < rows_of(axes).to; last++) call_in_layer<Count>(layer, body, thread, x, last);
  }
}

// Long rows start and end at a multiple of 32, so that a warp's stores fill whole lines where the array's rows do.
template <int Count> HYB_INLINE Axes<Count> with_whole_warps(Axes<Count> axes) {
  constexpr uint32_t long_row = 200;
  Axis &columns = axes.items[Count - 1];
  if (columns.count() >= long_row && columns.from >= 0 && columns.to <= INT32_MAX - 31)
    columns = {columns.from & -32, (columns.to + 31) & -32};
  return axes;
}

// Threads lie along the columns, and wrap around at the end of a row.
template <uint32_t Depth> struct Collapsed {
  template <int Count> static HYB_INLINE uint64_t blocks(const Axes<Count> &axes) {
    return (count_cells<Depth, 1>(with_whole_warps(axes)) - 1) / nest_threads + 1;
  }

  template <int Count, class Body>
  static HYB_INLINE void walk(Thread &thread, NarrowShare share, const Axes<Count> &axes, Body &body) {
    const Axes<Count> padded = with_whole_warps(axes);
    const uint32_t margin = uint32_t(columns_of(axes).from) - uint32_t(columns_of(padded).from);
    for_each_cell<Depth, 1>(thread, share, padded, [&](int32_t layer, uint32_t row, uint32_t column) {
      if (column - margin < columns_of(axes).count()) take_rows<Depth>(thread, axes, body, layer, row, column - margin);
    });
  }
};

// A warp takes 8 columns of 32 rows, so it uses whole sectors whichever of the two an array runs along. Where rows are
// unlikely to start at a sector, it takes 32 columns of 8 rows, since a store to part of one costs more than a load.
struct Patches {
  static constexpr uint32_t height = 32, width = 64, depth = 8;

  template <int Count> static HYB_INLINE uint64_t blocks(const Axes<Count> &axes) {
    return count_cells<height, width>(axes);
  }

  template <int Count, class Body>
  static HYB_INLINE void walk(Thread &thread, NarrowShare share, const Axes<Count> &axes, Body &body) {
    const uint32_t lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const bool is_aligned = columns_of(axes).count() % 8 == 0;
    const uint32_t across = is_aligned ? warp * 8 + lane % 8 : threadIdx.x % width;
    const uint32_t down = (is_aligned ? lane / 8 : threadIdx.x / width) * depth;
    for_each_cell<height, width>(thread, share_of_group<nest_threads>(share), axes,
                                 [&](int32_t layer, uint32_t row, uint32_t column) {
                                   if (down < rows_of(axes).count() - row && across < columns_of(axes).count() - column)
                                     take_rows<depth>(thread, axes, body, layer, row + down, column + across);
                                 });
  }
};

// `work` calls its argument with the body and the views.
template <class Mapping, class Work> struct Mapped {
  Work work;

  // How many it can use.
  template <int Count> static HYB_INLINE uint64_t blocks(const Axes<Count> &axes) {
    return Mapping::blocks(axes);
  }

  // Every thread of a block must come here, since views may end with a barrier.
  template <int Count> HYB_INLINE void run(Thread &thread, NarrowShare share, const Axes<Count> &axes) const {
    work([&](auto body, auto... views) {
      auto viewing = [&](Thread &worker, auto... indices) { body(worker, views.at(0)..., indices...); };
      with_views(
          thread, [&](Thread &worker) { Mapping::walk(worker, share, axes, viewing); }, views...);
    });
  }
};

template <class Mapping, class Body, class... Views> HYB_INLINE auto mapped(Body body, Views... views) {
  auto work = [=](auto use) { use(body, views...); };
  return Mapped<Mapping, decltype(work)>{work};
}

} // namespace machinery

// [LaunchBounds] or a heap may leave a kernel with smaller blocks.
HYB_INLINE bool has_whole_blocks() {
  return blockDim.x == machinery::nest_threads;
}

// How many threads each of these iterations can have, in whole warps. The first block may be a staged kernel's master.
HYB_INLINE int32_t lanes_for_each(int32_t from, int32_t to) {
  return from < to ? int32_t((gridDim.x - 1) * (blockDim.x / 32) / Axis{from, to}.count() * 32) : 0;
}

template <uint32_t Depth, class Body, class... Views> HYB_INLINE auto collapsed(Body body, Views... views) {
  return machinery::mapped<machinery::Collapsed<Depth>>(body, views...);
}

template <class Body, class... Views> HYB_INLINE auto patches(Body body, Views... views) {
  return machinery::mapped<machinery::Patches>(body, views...);
}

} // namespace hyb

#endif
