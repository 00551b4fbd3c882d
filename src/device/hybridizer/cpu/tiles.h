// cpu/tiles.h: a product, blocked for the caches and the registers. A core keeps the sums of one cell, and packs the
// operands of a run of steps side by side, whichever way their arrays run. It then takes those steps for a few rows and
// two vectors of columns at a time. Past the last row or column, it works on the last one again and drops the result.
#ifndef HYBRIDIZER_CPU_TILES_H
#define HYBRIDIZER_CPU_TILES_H

#include <hybridizer/cpu/nests.h>

#include <string.h>

namespace hyb {
namespace machinery {

#if defined(__AVX512F__)
constexpr uint32_t vector_words = 16;
#elif defined(__AVX__)
constexpr uint32_t vector_words = 8;
#else
constexpr uint32_t vector_words = 4;
#endif

// Eight vectors of sums hide the latency of an addition, and leave room for the operands in 16 registers.
constexpr uint32_t register_rows = 4;

template <class T, int Count, bool RunsAlongSteps, class Load> struct TileOperand {
  using Value = T;
  static constexpr int count = Count;
  Load load;

  // Calls put(place, step, value number, value) for `size` places, in the order that memory has them in.
  template <int AxisCount, class Put>
  HYB_INLINE void pack(Thread &thread, Axis steps, Axis places, uint32_t size, int32_t layer, Put put) const {
    auto copy = [&](int32_t place, int32_t step, int32_t index) {
      T values[Count];
      call_in_layer<AxisCount>(layer, load, thread, values, steps.from + step, index);
      for (int value = 0; value < Count; value++) put(place, step, value, values[value]);
    };
    const int32_t step_count = int32_t(steps.count());
    if (RunsAlongSteps || places.count() < size) {
#pragma GCC unroll 1
      for (int32_t place = 0; place < int32_t(size); place++)
        for (int32_t step = 0; step < step_count; step++) copy(place, step, places.nearest(place));
    } else {
      for (int32_t step = 0; step < step_count; step++)
        for (int32_t place = 0; place < int32_t(size); place++) copy(place, step, places.from + place);
    }
  }
};

template <class T, int Count, class Start, class Left, class Right, class Step> struct TileSums {
  using LeftValue = typename Left::Value;
  using RightValue = typename Right::Value;
  static constexpr size_t sum_bytes = sizeof(T) * Count;
  static constexpr size_t operand_bytes = sizeof(LeftValue) * Left::count + sizeof(RightValue) * Right::count;
  // All that a core keeps takes at most 384 KiB of its stack, and fits its second cache.
  static constexpr uint32_t height = sum_bytes <= 8 ? 128 : 64, width = sum_bytes <= 4 ? 256 : 128;
  static constexpr uint32_t depth = operand_bytes <= 16 ? 128 : 32;
  // The columns whose sums are in registers together.
  static constexpr uint32_t strip = sum_bytes <= 4 ? 2 * vector_words : vector_words;

  struct Block {
    alignas(64) T sums[register_rows][Count][strip];
  };
  using Lefts = LeftValue[register_rows][Left::count][depth];
  using Rights = RightValue[depth][Right::count][strip];

  Start start;
  Left left;
  Right right;
  Step step;
  Axis steps;

  template <int AxisCount>
  HYB_INLINE void take_step(Thread &thread, Block &block, const Lefts &lefts, const Rights &rights, Axis run, Cell cell,
                            uint32_t number, uint32_t row, uint32_t column) const {
    T sums[Count];
    LeftValue own_lefts[Left::count];
    RightValue own_rights[Right::count];
    for (int value = 0; value < Count; value++) sums[value] = block.sums[row][value][column];
    for (int value = 0; value < Left::count; value++) own_lefts[value] = lefts[row][value][number];
    for (int value = 0; value < Right::count; value++) own_rights[value] = rights[number][value][column];
    call_in_layer<AxisCount>(cell.layer, step, thread, sums, own_lefts, own_rights, run.at(number),
                             cell.columns.nearest(column), cell.rows.nearest(row));
    for (int value = 0; value < Count; value++) block.sums[row][value][column] = sums[value];
  }

  // `cell` starts at the block. The compiler vectorises the columns, and then keeps the copy in registers.
  template <int AxisCount>
  __attribute__((noinline, flatten)) void take_steps(Thread &thread, Block &kept, const Lefts &lefts,
                                                     const Rights &rights, Axis run, Cell cell) const {
    Block block = kept;
    for (uint32_t number = 0; number < run.count(); number++) {
#pragma GCC unroll 4
      for (uint32_t row = 0; row < register_rows; row++) {
#pragma omp simd
        for (uint32_t column = 0; column < strip; column++)
          take_step<AxisCount>(thread, block, lefts, rights, run, cell, number, row, column);
      }
    }
    kept = block;
  }

  template <int AxisCount>
  HYB_INLINE void add_up(Thread &thread, Block (&blocks)[width / strip][height / register_rows], Cell cell) const {
    alignas(64) Lefts lefts[height / register_rows];
    alignas(64) Rights rights;
    for (uint64_t first = 0; first < steps.count(); first += depth) {
      const Axis run = part_of(steps, uint32_t(first), depth);
      for (uint32_t row = 0; row < cell.rows.count(); row += register_rows)
        left.template pack<AxisCount>(thread, run, cell.rows.from_place(row), register_rows, cell.layer,
                                      [&](int32_t place, int32_t number, int value, LeftValue item) {
                                        lefts[row / register_rows][place][value][number] = item;
                                      });
      for (uint32_t column = 0; column < cell.columns.count(); column += strip) {
        check_stop(thread, HYB_STOP_BETWEEN_ITERATIONS);
        right.template pack<AxisCount>(
            thread, run, cell.columns.from_place(column), strip, cell.layer,
            [&](int32_t place, int32_t number, int value, RightValue item) { rights[number][value][place] = item; });
        for (uint32_t row = 0; row < cell.rows.count(); row += register_rows)
          take_steps<AxisCount>(thread, blocks[column / strip][row / register_rows], lefts[row / register_rows], rights,
                                run, {cell.layer, cell.rows.from_place(row), cell.columns.from_place(column)});
      }
    }
  }
};

template <class Finish, class T, int SumCount, class... Parts> struct Tiled {
  using View = TileSums<T, SumCount, Parts...>;
  static constexpr CellSizes sizes = {View::height, View::width, 32, 32, 4};
  Finish finish;
  View view;

  template <int Count> HYB_INLINE void run(Thread &thread, Cell cell) const {
    typename View::Block blocks[View::width / View::strip][View::height / register_rows];
    bool has_started[View::height][View::width], has_any = false;
    auto sum_at = [&](uint32_t row, uint32_t column, int value) -> T & {
      return blocks[column / View::strip][row / register_rows].sums[row % register_rows][value][column % View::strip];
    };
    for (uint32_t column = 0; column < cell.columns.count(); column += View::strip)
      memset(blocks[column / View::strip], 0, ((cell.rows.count() - 1) / register_rows + 1) * sizeof blocks[0][0]);
    for (uint32_t row = 0; row < cell.rows.count(); row++) {
      for (uint32_t column = 0; column < cell.columns.count(); column++) {
        T sums[SumCount] = {};
        has_any |= has_started[row][column] =
            call_in_layer<Count>(cell.layer, view.start, thread, sums, cell.columns.at(column), cell.rows.at(row));
        for (int value = 0; value < SumCount; value++) sum_at(row, column, value) = sums[value];
      }
    }
    // Half the cells of a triangle have nothing to add up.
    if (!has_any) return;
    view.template add_up<Count>(thread, blocks, cell);
    for (uint32_t row = 0; row < cell.rows.count(); row++) {
      for (uint32_t column = 0; column < cell.columns.count(); column++) {
        T sums[SumCount];
        for (int value = 0; value < SumCount; value++) sums[value] = sum_at(row, column, value);
        if (has_started[row][column])
          call_in_layer<Count>(cell.layer, finish, thread, sums, cell.columns.at(column), cell.rows.at(row));
      }
    }
  }
};

} // namespace machinery

template <class T, int Count, bool RunsAlongSteps, class Load> HYB_INLINE auto tile_operand(Load load) {
  return machinery::TileOperand<T, Count, RunsAlongSteps, Load>{load};
}

template <class T, int Count, class Start, class Left, class Right, class Step>
HYB_INLINE auto tile_sums(Start start, Left left, Right right, Step step, int32_t first, int32_t limit) {
  return machinery::TileSums<T, Count, Start, Left, Right, Step>{start, left, right, step, {first, limit}};
}

template <class Finish, class T, int Count, class... Parts>
HYB_INLINE auto tiled(Finish finish, machinery::TileSums<T, Count, Parts...> view) {
  return machinery::Tiled<Finish, T, Count, Parts...>{finish, view};
}

} // namespace hyb

#endif
