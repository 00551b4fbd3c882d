// simd/gangs.h: deals out the indices of a loop, or the threads of a block, to gangs: as many as run in one register.
#ifndef HYBRIDIZER_SIMD_GANGS_H
#define HYBRIDIZER_SIMD_GANGS_H

#include <hybridizer/cpu/blocks.h>
#include <hybridizer/simd/varying.h>

#include <memory>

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

// Calls run(mask) for each gang of a block, with the thread's index set to that of the first lane.
template <class Run> HYB_INLINE void visit_block(Thread &thread, Run run) {
  const Dim3 size = block_size(thread);
  for (int32_t z = 0; z < size.z; z++) {
    for (int32_t y = 0; y < size.y; y++) {
      for (int32_t x = 0; x < size.x; x += lane_count) {
        thread.index = {x, y, z};
        run(first_lanes(size.x - x));
      }
    }
  }
}

// Calls run(thread) for each block, on a core that keeps it and its shared memory to the end.
template <class Run> HYB_INLINE void spread_blocks(const machinery::Launch &launch, Run run) {
  using namespace machinery;
  machinery::spread(launch, volume(launch.context.grid), [&](Thread &thread, uint64_t begin, uint64_t end) {
    if ((launch.needs & HYB_NEEDS_SHARED) != 0 && (thread.shared = take_shared_memory(launch)) == nullptr) return;
    thread.block = index_at(begin, launch.context.grid);
    for (; begin < end; begin++, thread.block = index_after(thread.block, launch.context.grid)) run(thread);
  });
}

// A kernel with neither barriers nor shared memory, whose blocks need not stay whole.
template <auto kernel, class... Arguments> void run_threads(Thread &master, Arguments... arguments) {
  using namespace machinery;
  const HybContext &shape = context(master);
  const uint64_t blocks = volume(shape.grid), rows = volume(shape.block) / uint64_t(shape.block[0]);
  // One launch has up to 2^63 blocks, whose rows could not be counted.
  for (uint64_t done = 0, count = 0; done < blocks; done += count) {
    count = blocks - done < UINT32_MAX ? blocks - done : UINT32_MAX;
    spread_rows<false>(
        master, uint64_t(shape.block[0]), count * rows,
        [=, &shape, placed = UINT64_MAX](Thread &thread, uint64_t row, uint64_t column, Mask mask) mutable {
          if (row != placed) {
            thread.block = index_at(done + row / rows, shape.grid);
            thread.index = index_at(row % rows * uint64_t(shape.block[0]), shape.block);
            placed = row;
          }
          thread.index.x = int32_t(column);
          kernel(thread, arguments..., mask);
        });
  }
}

// A kernel that is split at its barriers. It runs a gang from where `resume` says, 0 being the start, up to the next
// barrier, and returns that one's number, or 0 at the end. What it needs after a barrier it keeps in a State.
template <auto kernel, class State, class... Arguments> void run_blocks(Thread &master, Arguments... arguments) {
  struct Gang {
    State state;
    int32_t resume, shared_used;
  };
  const Dim3 size = block_size(master);
  const size_t count = size_t((size.x + lane_count - 1) / lane_count * size.y * size.z);
  spread_blocks(*master.launch, [=](Thread &thread) {
    thread_local std::unique_ptr<Gang[]> kept;
    thread_local size_t capacity = 0;
    if (capacity < count) kept.reset(new (std::nothrow) Gang[count]);
    capacity = kept == nullptr ? 0 : capacity < count ? count : capacity;
    if (kept == nullptr) fault(thread, HYB_FAULT_HEAP, -1, int64_t(count * sizeof(Gang)));
    Gang *const gangs = kept.get();
    for (size_t number = 0; number < count; number++) gangs[number].resume = gangs[number].shared_used = 0;
    for (bool is_first = true, goes_on = true; goes_on; is_first = false) {
      Gang *next = gangs;
      goes_on = false;
      visit_block(thread, [&](Mask mask) {
        Gang &gang = *next++;
        if (!is_first && gang.resume == 0) return;
        thread.shared_used = gang.shared_used;
        gang.resume = kernel(thread, arguments..., mask, &gang.state, gang.resume);
        gang.shared_used = thread.shared_used;
        goes_on |= gang.resume != 0;
      });
    }
  });
}

} // namespace hyb::simd

#endif
