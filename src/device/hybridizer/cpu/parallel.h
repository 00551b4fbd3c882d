// cpu/parallel.h: parallel loops on OpenMP threads.
#ifndef HYBRIDIZER_CPU_PARALLEL_H
#define HYBRIDIZER_CPU_PARALLEL_H

#include <hybridizer/cpu/thread.h>
#include <omp.h>
#include <type_traits>

namespace hyb {
namespace machinery {

// Deals out the numbers below `count` in ranges: enough of them to even out uneven work, few enough to cost nothing.
// A thread starts on the same part in every launch, whose data its caches may still hold, and then helps with the rest.
class Ranges {
public:
  Ranges(const Launch &launch, uint64_t count)
      : launch_(launch), count_(count), length_(count / (ranges_per_thread * omp_get_max_threads()) + 1),
        range_count_((count - 1) / length_ + 1),
        part_count_(omp_get_max_threads() < most_parts ? omp_get_max_threads() : most_parts) {
    for (int32_t part = 0; part < part_count_; part++) parts_[part].next = first_of(part);
  }

  // False when none is left, or the launch has faulted. `parts_done` is the calling thread's, and starts as 0.
  bool take(int32_t &parts_done, uint64_t &begin, uint64_t &end) {
    for (; parts_done < part_count_ && !has_faulted(launch_); parts_done++) {
      const int32_t part = (omp_get_thread_num() + parts_done) % part_count_;
      uint64_t &next = parts_[part].next;
      if (__atomic_load_n(&next, __ATOMIC_RELAXED) >= first_of(part + 1)) continue;
      const uint64_t range = fetch_add(&next, 1);
      if (range >= first_of(part + 1)) continue;
      begin = range * length_;
      end = count_ - begin > length_ ? begin + length_ : count_;
      return true;
    }
    return false;
  }

private:
  static constexpr uint64_t ranges_per_thread = 32;
  static constexpr int32_t most_parts = 64;

  struct alignas(64) Part {
    uint64_t next;
  };

  uint64_t first_of(int32_t part) const {
    return range_count_ * part / part_count_;
  }

  const Launch &launch_;
  const uint64_t count_, length_, range_count_;
  const int32_t part_count_;
  Part parts_[most_parts];
};

using RangeRunner = void (*)(const void *work, Thread &thread, uint64_t begin, uint64_t end);

// No template, so that a satellite compiles it once and not for each loop.
HYB_NOINLINE inline void spread_ranges(const Launch &launch, uint64_t count, RangeRunner run, const void *work) {
  Ranges ranges(launch, count);
#pragma omp parallel if (count > 1)
  {
    const int32_t rank = omp_get_thread_num();
    completes(launch, [&] {
      Thread thread = new_thread(launch);
      thread.index.x = rank;
      thread.stack_base = stack_pointer();
      if (launch.arenas != nullptr) thread.arena = launch.arenas[rank];
      int32_t parts_done = 0;
      for (uint64_t begin = 0, end = 0; ranges.take(parts_done, begin, end);) run(work, thread, begin, end);
      if (launch.arenas != nullptr) launch.arenas[rank] = thread.arena;
    });
  }
}

// No store through a pointer can change the copies, so they can stay in registers.
template <class Work> void run_range(const void *work, Thread &thread, uint64_t begin, uint64_t end) {
  Work own_work = *static_cast<const Work *>(work);
  Thread own_thread = thread;
  own_work(own_thread, begin, end);
  thread.arena = own_thread.arena;
  thread.spared = own_thread.spared;
}

// Calls work(thread, begin, end) over the numbers below `count`, which is not 0, until done or faulted.
template <class Work> HYB_INLINE void spread(const Launch &launch, uint64_t count, const Work &work) {
  spread_ranges(launch, count, run_range<Work>, &work);
}

template <class Index> HYB_INLINE uint64_t distance(Index from, Index to) {
  return static_cast<uint64_t>(to) - static_cast<uint64_t>(from);
}

template <class Index> HYB_INLINE Index advance(Index from, uint64_t steps) {
  return static_cast<Index>(static_cast<uint64_t>(from) + steps);
}

} // namespace machinery

template <class From, class To, class Body> HYB_INLINE void parallel_for(Thread &thread, From from, To to, Body body) {
  using namespace machinery;
  using Index = std::common_type_t<From, To>;
  if (from >= to) return;
  spread(*thread.launch, distance<Index>(from, to), [=](Thread &worker, uint64_t begin, uint64_t end) mutable {
    for (Index i = advance<Index>(from, begin), last = advance<Index>(from, end); i < last; ++i) body(worker, i);
  });
  if (has_faulted(*thread.launch)) throw ThreadExit{};
}

template <class Body>
HYB_INLINE void parallel_for_2d(Thread &thread, int32_t from_j, int32_t to_j, int32_t from_i, int32_t to_i, Body body) {
  using namespace machinery;
  if (from_j >= to_j || from_i >= to_i) return;
  const uint64_t width = distance(from_i, to_i);
  spread(*thread.launch, distance(from_j, to_j) * width, [=](Thread &worker, uint64_t begin, uint64_t end) mutable {
    uint64_t column = begin % width;
    for (int32_t j = advance(from_j, begin / width); begin < end; ++j, column = 0) {
      const uint64_t length = width - column < end - begin ? width - column : end - begin;
      for (int32_t i = advance(from_i, column), last = advance(i, length); i < last; ++i) body(worker, i, j);
      begin += length;
    }
  });
  if (has_faulted(*thread.launch)) throw ThreadExit{};
}

template <int Number, class From, class To, class Body>
HYB_INLINE void staged_for(Thread &thread, From from, To to, Body body) {
  parallel_for(thread, from, to, body);
}

template <int Number, class Body>
HYB_INLINE void staged_for_2d(Thread &thread, int32_t from_j, int32_t to_j, int32_t from_i, int32_t to_i, Body body) {
  parallel_for_2d(thread, from_j, to_j, from_i, to_i, body);
}

} // namespace hyb

#endif
