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
    const uint64_t cores_per_row = (uint64_t(machinery::worker_count()) - 1) / row_count + 1;
    const uint64_t share = (length - 1) / cores_per_row + 1;
    gang_size = share < lane_count ? share : lane_count;
    full_gangs = length / gang_size;
    gangs_per_row = (length - 1) / gang_size + 1;
  }
};

// Gangs that follow each other in a row, and all have `lanes` lanes.
struct Stretch {
  uint64_t row, column, end;
  int32_t lanes;
};

using StretchRunner = void (*)(const void *run, const Thread &thread, const Stretch &stretch);

// No template, so that a satellite compiles it once and not for each loop.
HYB_NOINLINE inline void spread_stretches(const machinery::Launch &launch, uint64_t length, uint64_t row_count,
                                          StretchRunner run_full, StretchRunner run_partial, const void *run) {
  const Rows rows(length, row_count);
  machinery::spread(launch, row_count * rows.gangs_per_row, [=](Thread &thread, uint64_t begin, uint64_t end) {
    uint64_t row = begin / rows.gangs_per_row, gang = begin % rows.gangs_per_row;
    while (begin < end) {
      const bool is_last = gang == rows.full_gangs;
      const uint64_t alike = is_last ? 1 : rows.full_gangs - gang, count = alike < end - begin ? alike : end - begin;
      const uint64_t column = gang * rows.gang_size, lanes = is_last ? length - column : rows.gang_size;
      (lanes == lane_count ? run_full : run_partial)(run, thread,
                                                     {row, column, column + count * lanes, int32_t(lanes)});
      begin += count;
      gang += count;
      if (gang == rows.gangs_per_row) gang = 0, row++;
    }
  });
  if (machinery::has_faulted(launch)) throw machinery::ThreadExit{};
}

// No store through a pointer can change the copies, so they can stay in registers.
template <class Run>
HYB_INLINE void run_each_gang(const void *run, Thread thread, Stretch stretch, int32_t lanes, Mask mask) {
  const Run own = *static_cast<const Run *>(run);
  for (uint64_t column = stretch.column; column != stretch.end; column += lanes) own(thread, stretch.row, column, mask);
}

template <class Run> void run_stretch(const void *run, const Thread &thread, const Stretch &stretch) {
  run_each_gang<Run>(run, thread, stretch, stretch.lanes, first_lanes(stretch.lanes));
}

// Here the mask is a constant.
template <class Run>
__attribute__((flatten)) void run_full_stretch(const void *run, const Thread &thread, const Stretch &stretch) {
  run_each_gang<Run>(run, thread, stretch, lane_count, true);
}

// Calls run(thread, row, first column, mask) for each gang. Only a short body is worth compiling twice.
template <bool is_short, class Run>
HYB_INLINE void spread_rows(const Thread &thread, uint64_t length, uint64_t row_count, const Run &run) {
  StretchRunner run_full = run_stretch<Run>;
  if constexpr (is_short) run_full = run_full_stretch<Run>;
  spread_stretches(*thread.launch, length, row_count, run_full, run_stretch<Run>, &run);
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
  if (has_faulted(*thread.launch)) throw ThreadExit{};
}

} // namespace hyb::simd

#endif
