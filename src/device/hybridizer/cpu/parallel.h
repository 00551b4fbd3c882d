// cpu/parallel.h: parallel loops on the runtime's workers.
#ifndef HYBRIDIZER_CPU_PARALLEL_H
#define HYBRIDIZER_CPU_PARALLEL_H

#include <hybridizer/cpu/thread.h>
#include <hybridizer/stopping.h>
#include <type_traits>

namespace hyb {
namespace machinery {

// What one worker takes of a loop.
struct Ranges {
  const Launch &launch;
  HybShare *share;

  // False when none is left, or the launch has faulted.
  bool take(HybRange &range) const {
    if (has_faulted(launch)) return false;
    range = launch.context.services->take_range(share);
    return range.begin < range.end;
  }
};

// Calls work(worker, ranges) on each worker that joins in.
template <class Work> HYB_INLINE void run_on_workers(const Launch &launch, uint64_t count, const Work &work) {
  const auto start = [&launch, work](int32_t worker, HybShare *share) { work(worker, Ranges{launch, share}); };
  const HybLoopWork call = [](const void *argument, int32_t worker, HybShare *share) {
    (*static_cast<decltype(start) *>(argument))(worker, share);
  };
  launch.context.services->spread(count, call, &start);
}

// For code that runs outside any thread of the kernel.
HYB_INLINE bool must_stop(const Launch &launch) {
  return !completes(launch, [&] {
    Thread thread{};
    thread.launch = &launch;
    check_stop(thread, HYB_STOP_BETWEEN_ITERATIONS);
  });
}

// In a launch that can be stopped, cuts ranges into steps that end well within a millisecond. One number may stand for
// an addition or for a whole block, so only the clock can tell.
class Steps {
public:
  template <class Run> HYB_INLINE void take(Thread &thread, HybRange range, Run run) {
    if (!can_stop(thread)) return run(range.begin, range.end);
    for (uint64_t count; range.begin < range.end; range.begin += count) {
      check_stop(thread, HYB_STOP_BETWEEN_ITERATIONS);
      count = range.end - range.begin < length_ ? range.end - range.begin : length_;
      run(range.begin, range.begin + count);
      if (count == length_) adapt(host_services->milliseconds());
    }
  }

private:
  static constexpr uint64_t factor = 8, longest = 32768;
  static constexpr double short_step = 0.05, long_step = 1;

  void adapt(double now) {
    if (now - started_ > long_step && started_ != 0 && length_ > 1) length_ /= factor;
    if (now - started_ < short_step && length_ < longest) length_ *= factor;
    started_ = now;
  }

  uint64_t length_ = 1;
  double started_ = 0;
};

using RangeRunner = void (*)(const void *work, Thread &thread, uint64_t begin, uint64_t end);

// No template, so that a satellite compiles it once and not for each loop.
HYB_NOINLINE inline void spread_ranges(const Launch &launch, uint64_t count, RangeRunner run, const void *work) {
  run_on_workers(launch, count, [&launch, run, work](int32_t worker, Ranges ranges) {
    completes(launch, [&] {
      Thread thread = new_thread(launch);
      thread.index.x = worker;
      thread.worker = static_cast<int16_t>(worker);
      thread.stack_base = stack_pointer();
      if (launch.arenas != nullptr) thread.arena = launch.arenas[worker];
      Steps steps;
      for (HybRange range; ranges.take(range);)
        steps.take(thread, range, [&](uint64_t begin, uint64_t end) { run(work, thread, begin, end); });
      if (launch.arenas != nullptr) launch.arenas[worker] = thread.arena;
    });
  });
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
