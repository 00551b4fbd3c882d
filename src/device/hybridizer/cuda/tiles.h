// cuda/tiles.h: a product, in tiles of 64 by 64 results. The block's 16 by 16 threads each keep 4 by 4 sums. They take
// 16 steps at a time from shared memory, while the operands of the next 16 are on their way into registers.
// Past the last row, column or step, a thread works on the last one again and drops the result.
#ifndef HYBRIDIZER_CUDA_TILES_H
#define HYBRIDIZER_CUDA_TILES_H

#include <hybridizer/cuda/nests.h>

namespace hyb {
namespace machinery {

constexpr uint32_t tile_side = 64, tile_threads = 16, tile_own = tile_side / tile_threads, tile_steps = 16;
// A thread loads this many places of an operand.
constexpr uint32_t tile_loads = tile_side * tile_steps / nest_threads;

template <class T, int Count, bool RunsAlongSteps, class Load> struct TileOperand {
  using Value = T;
  static constexpr int count = Count;

  // A thread's rows or columns lie 16 apart, so that its stores are coalesced. Here they are side by side, for one wide
  // load. The padding spreads the steps over the banks.
  struct alignas(16) Own {
    T items[tile_own];
  };
  struct Shared {
    Own steps[Count][tile_steps][tile_threads + 1];
  };
  struct Fetched {
    T items[tile_loads][Count];
  };

  Load load;

  static HYB_INLINE uint32_t step_of(uint32_t item) {
    return RunsAlongSteps ? threadIdx.x % tile_steps : threadIdx.x / tile_side + item * (nest_threads / tile_side);
  }

  static HYB_INLINE uint32_t place_of(uint32_t item) {
    return RunsAlongSteps ? threadIdx.x / tile_steps + item * (nest_threads / tile_steps) : threadIdx.x % tile_side;
  }

  // `steps` and `places` start at the tile.
  template <int AxisCount>
  HYB_INLINE void fetch(Thread &thread, Fetched &fetched, Axis steps, Axis places, int32_t layer) const {
#pragma unroll
    for (uint32_t item = 0; item < tile_loads; item++)
      call_in_layer<AxisCount>(layer, load, thread, fetched.items[item], steps.nearest(step_of(item)),
                               places.nearest(place_of(item)));
  }

  static HYB_INLINE void share(Shared &shared, const Fetched &fetched) {
#pragma unroll
    for (uint32_t item = 0; item < tile_loads; item++) {
      const uint32_t place = place_of(item);
#pragma unroll
      for (int value = 0; value < Count; value++)
        shared.steps[value][step_of(item)][place % tile_threads].items[place / tile_threads] =
            fetched.items[item][value];
    }
  }

  static HYB_INLINE void read(const Shared &shared, uint32_t step, uint32_t owner, T (&values)[tile_own][Count]) {
#pragma unroll
    for (int value = 0; value < Count; value++) {
      const Own own = shared.steps[value][step][owner];
#pragma unroll
      for (uint32_t item = 0; item < tile_own; item++) values[item][value] = own.items[item];
    }
  }
};

// A barrier of the block, ahead of the stores of a tile's results.
HYB_INLINE void sync_or_stop(Thread &thread) {
  if (can_stop(thread))
    check_stop<nest_threads>(thread, HYB_STOP_BETWEEN_ITERATIONS);
  else
    __syncthreads();
}

template <class T, int Count, class Start, class Left, class Right, class Step> struct TileSums {
  static constexpr uint32_t side = tile_side;
  using Sums = T[tile_own * tile_own][Count];

  struct Shared {
    typename Left::Shared left;
    typename Right::Shared right;
  };
  static_assert(sizeof(Shared) <= HYB_BINS_BYTES);

  Start start;
  Left left;
  Right right;
  Step step;
  Axis steps;

  // Calls visit(number, column, row, whether those are in the nest) for the thread's own results.
  template <class Visit> static HYB_INLINE void for_own(Axis rows, Axis columns, Visit visit) {
#pragma unroll
    for (uint32_t own = 0; own < tile_own * tile_own; own++) {
      const uint32_t row = threadIdx.x / tile_threads + own / tile_own * tile_threads;
      const uint32_t column = threadIdx.x % tile_threads + own % tile_own * tile_threads;
      visit(own, columns.nearest(column), rows.nearest(row), row < rows.count() && column < columns.count());
    }
  }

  template <int AxisCount>
  HYB_INLINE void add_up(Thread &thread, Sums &sums, Axis rows, Axis columns, int32_t layer) const {
    Shared &shared = *static_cast<Shared *>(bins_memory());
    typename Left::Fetched next_left;
    typename Right::Fetched next_right;
    auto fetch = [&](Axis from) {
      left.template fetch<AxisCount>(thread, next_left, from, rows, layer);
      right.template fetch<AxisCount>(thread, next_right, from, columns, layer);
    };
    auto take_step = [&](Axis from, uint32_t number) {
      typename Left::Value lefts[tile_own][Left::count];
      typename Right::Value rights[tile_own][Right::count];
      Left::read(shared.left, number, threadIdx.x / tile_threads, lefts);
      Right::read(shared.right, number, threadIdx.x % tile_threads, rights);
      for_own(rows, columns, [&](uint32_t own, int32_t column, int32_t row, bool) {
        call_in_layer<AxisCount>(layer, step, thread, sums[own], lefts[own / tile_own], rights[own % tile_own],
                                 from.at(number), column, row);
      });
    };
    auto share = [&] {
      sync_or_stop(thread);
      Left::share(shared.left, next_left);
      Right::share(shared.right, next_right);
      __syncthreads();
    };
    Axis rest = steps;
    fetch(rest);
#pragma unroll 1
    for (; rest.count() > tile_steps; rest = rest.from_place(tile_steps)) {
      share();
      fetch(rest.from_place(tile_steps));
#pragma unroll
      for (uint32_t number = 0; number < tile_steps; number++) take_step(rest, number);
    }
    share();
#pragma unroll 1
    for (uint32_t number = 0; number < rest.count(); number++) take_step(rest, number);
  }
};

template <class Finish, class View> struct Tiled {
  Finish finish;
  View view;

  template <int Count> static HYB_INLINE uint64_t blocks(const Axes<Count> &axes) {
    return count_cells<View::side, View::side>(axes);
  }

  template <int Count> HYB_INLINE void run(Thread &thread, NarrowShare share, const Axes<Count> &axes) const {
    auto tile = [&](int32_t layer, uint32_t first_row, uint32_t first_column) {
      const Axis rows = rows_of(axes).from_place(first_row), columns = columns_of(axes).from_place(first_column);
      typename View::Sums sums{};
      std::conditional_t<(std::extent_v<typename View::Sums> > 32), uint64_t, uint32_t> started = 0;
      View::for_own(rows, columns, [&](uint32_t own, int32_t column, int32_t row, bool is_inside) {
        if (is_inside && call_in_layer<Count>(layer, view.start, thread, sums[own], column, row))
          started |= decltype(started){1} << own;
      });
      // Half the tiles of a triangle have nothing to add up.
      if (__syncthreads_or(started != 0) == 0) return;
      view.template add_up<Count>(thread, sums, rows, columns, layer);
      View::for_own(rows, columns, [&](uint32_t own, int32_t column, int32_t row, bool) {
        if ((started >> own & 1) != 0) call_in_layer<Count>(layer, finish, thread, sums[own], column, row);
      });
    };
    for_each_cell<View::side, View::side, nest_threads>(thread, share_of_group<nest_threads>(share), axes, tile);
  }
};

HYB_INLINE uint8_t *warp_tile_memory() {
  __shared__ __align__(32) uint8_t tiles[nest_threads / 32][32 * HYB_WARP_TILE_ROW_BYTES];
  return tiles[rank_in_block() / 32];
}

} // namespace machinery

// All lanes of the warp are here together, and the block has no more warps than there are tiles.
HYB_INLINE bool has_warp_tile() {
  return __activemask() == UINT32_MAX && blockDim.x % 32 == 0 &&
         machinery::threads_in_block() <= machinery::nest_threads;
}

// A value for each lane.
template <class T, int TakenBytes> HYB_INLINE T *warp_tile() {
  static_assert(TakenBytes + sizeof(T) <= HYB_WARP_TILE_ROW_BYTES);
  return reinterpret_cast<T *>(machinery::warp_tile_memory() + 32 * TakenBytes);
}

template <class T, int Count, bool RunsAlongSteps, class Load> HYB_INLINE auto tile_operand(Load load) {
  return machinery::TileOperand<T, Count, RunsAlongSteps, Load>{load};
}

template <class T, int Count, class Start, class Left, class Right, class Step>
HYB_INLINE auto tile_sums(Start start, Left left, Right right, Step step, int32_t first, int32_t limit) {
  return machinery::TileSums<T, Count, Start, Left, Right, Step>{start, left, right, step, {first, limit}};
}

template <class Finish, class View> HYB_INLINE auto tiled(Finish finish, View view) {
  return machinery::Tiled<Finish, View>{finish, view};
}

} // namespace hyb

#endif
