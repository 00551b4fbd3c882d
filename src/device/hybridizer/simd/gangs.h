// simd/gangs.h: deals out the indices of a parallel loop to gangs, which are as many as run in one register.
#ifndef HYBRIDIZER_SIMD_GANGS_H
#define HYBRIDIZER_SIMD_GANGS_H

#include <hybridizer/cpu/parallel.h>
#include <hybridizer/simd/varying.h>

namespace hyb::simd {

// Rows of items, cut into gangs that never cross from one row to the next.
struct Rows {
  uint64_t length, gang_size, full_gangs, gangs_per_row;

  // With too few items to fill a gang on every core, the cores matter more.
  Rows(uint64_t row_length, uint64_t row_count) : length(row_length) {
    const uint64_t cores_per_row = (uint64_t(omp_get_max_threads()) - 1) / row_count + 1;
    const uint64_t share = (length - 1) / cores_per_row + 1;
    gang_size = share < lane_count ? share : lane_count;
    full_gangs = length / gang_size;
    gangs_per_row = (length - 1) / gang_size + 1;
  }

  // Calls run(row, first column, end of the columns, mask) for stretches of these gangs that have one mask.
  template <class Run> HYB_INLINE void visit(uint64_t begin, uint64_t end, Run run) const {
    uint64_t row = begin / gangs_per_row, gang = begin % gangs_per_row;
    while (begin < end) {
      const bool is_full = gang < full_gangs;
      const uint64_t stretch = is_full ? full_gangs - gang : 1, count = stretch < end - begin ? stretch : end - begin;
      run(row, gang * gang_size, (gang + count) * gang_size,
          first_lanes(int32_t(is_full ? gang_size : length - gang * gang_size)));
      begin += count;
      gang += count;
      if (gang == gangs_per_row) gang = 0, row++;
    }
  }
};

// Here the mask is a constant, and there is little else to keep in registers. No store can change the copies.
template <class Run>
HYB_NOINLINE __attribute__((flatten)) void run_full_gangs(const Thread &thread, const Run &run, uint64_t row,
                                                          uint64_t column, uint64_t end) {
  Thread own_thread = thread;
  Run own_run = run;
  for (; column != end; column += lane_count) own_run(own_thread, row, column, true);
}

// Calls run(thread, row, first column, mask) for each gang. Only a short body is worth compiling twice.
template <bool is_short, class Run>
HYB_INLINE void spread_rows(Thread &thread, uint64_t length, uint64_t count, Run run) {
  const Rows rows(length, count);
  machinery::spread(*thread.launch, count * rows.gangs_per_row,
                    [=](Thread &worker, uint64_t begin, uint64_t end) mutable {
                      rows.visit(begin, end, [&](uint64_t row, uint64_t column, uint64_t last, Mask mask) {
                        if constexpr (is_short)
                          if (all(mask)) return run_full_gangs(worker, run, row, column, last);
                        for (; column != last; column += rows.gang_size) run(worker, row, column, mask);
                      });
                    });
  if (machinery::has_faulted(*thread.launch)) throw machinery::ThreadExit{};
}

// The body gets the first lane's index.
template <bool is_short = false, class From, class To, class Body>
HYB_INLINE void parallel_for(Thread &thread, From from, To to, Body body) {
  using Index = std::common_type_t<From, To>;
  if (from >= to) return;
  spread_rows<is_short>(thread, machinery::distance<Index>(from, to), 1,
                        [=](Thread &worker, uint64_t, uint64_t step, Mask mask) {
                          body(worker, machinery::advance<Index>(from, step), mask);
                        });
}

template <bool is_short = false, class Body>
HYB_INLINE void parallel_for_2d(Thread &thread, int32_t from_j, int32_t to_j, int32_t from_i, int32_t to_i, Body body) {
  using machinery::distance;
  if (from_j >= to_j || from_i >= to_i) return;
  spread_rows<is_short>(thread, distance(from_i, to_i), distance(from_j, to_j),
                        [=](Thread &worker, uint64_t row, uint64_t column, Mask mask) {
                          body(worker, machinery::advance(from_i, column), machinery::advance(from_j, row), mask);
                        });
}

template <class... Arguments> HYB_INLINE void short_for(Thread &thread, Arguments... arguments) {
  parallel_for<true>(thread, arguments...);
}

template <class... Arguments> HYB_INLINE void short_for_2d(Thread &thread, Arguments... arguments) {
  parallel_for_2d<true>(thread, arguments...);
}

// For a scalar body that only streams small integers.
template <class From, class To, class Body> HYB_INLINE void narrow_for(Thread &thread, From from, To to, Body body) {
  using namespace machinery;
  using Index = std::common_type_t<From, To>;
  if (from >= to) return;
  machinery::spread(*thread.launch, distance<Index>(from, to), [=](Thread &worker, uint64_t begin, uint64_t end) {
    const Body own = body;
    const Index start = machinery::advance<Index>(from, begin), stop = machinery::advance<Index>(from, end);
#pragma omp simd
    for (Index index = start; index < stop; index++) own(worker, index);
  });
}

} // namespace hyb::simd

#endif
