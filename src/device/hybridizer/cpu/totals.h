// cpu/totals.h: views that give each worker totals, bins and tickets of its own, so that cores do not fight for a
// cache line. A view is a temporary of the statement that runs the loop. It publishes what it has gathered when it is
// destroyed, and so also after a fault.
#ifndef HYBRIDIZER_CPU_TOTALS_H
#define HYBRIDIZER_CPU_TOTALS_H

#include <hybridizer/gathering.h>
#include <new>

namespace hyb {
namespace machinery {

// Processors fetch cache lines in pairs. A gang's values fit too.
constexpr size_t line_bytes = 128;

// Each worker's `count` numbers start on a line of their own.
template <class Operation, class T> struct Copies {
  static constexpr size_t per_line = line_bytes / sizeof(T);
  const size_t workers = size_t(worker_count()), stride;
  T *first = nullptr;

  explicit Copies(size_t count) : stride((count + per_line - 1) / per_line * per_line) {
    if (count == 0) return;
    first = static_cast<T *>(operator new (workers *stride * sizeof(T), std::align_val_t{line_bytes}));
    for (size_t place = 0; place < workers * stride; place++) first[place] = Operation::template neutral<T>();
  }
  Copies(const Copies &) = delete;
  ~Copies() {
    operator delete (first, std::align_val_t{line_bytes});
  }

  // Into those of the first worker.
  void merge() const {
    for (size_t worker = 1; worker < workers; worker++)
      for (size_t place = 0; place < stride; place++)
        add_to_total<Operation>(first + place, first[worker * stride + place]);
  }
};

// A worker has a line of them, for the lanes of a gang.
template <class Operation, class T> struct Total {
  T *target;
  Copies<Operation, T> copies{1};

  HYB_NOINLINE ~Total() {
    copies.merge();
    for (size_t lane = 1; lane < copies.stride; lane++) add_to_total<Operation>(copies.first, copies.first[lane]);
    publish_gathered<Operation>(target, *copies.first);
  }

  HYB_INLINE auto stand_in() const {
    return [first = copies.first](int32_t worker) { return first + worker * Copies<Operation, T>::per_line; };
  }
};

// The body's stand-in is the array itself where there are no copies. Its length tells which.
template <class Operation, class T> struct Bins {
  Array<T> target;
  Copies<Operation, T> copies;

  HYB_NOINLINE ~Bins() {
    if (copies.first == nullptr) return;
    copies.merge();
    for (int32_t bin = 0; bin < target.length; bin++) publish_gathered<Operation>(&target[bin], copies.first[bin]);
  }

  HYB_INLINE auto stand_in() const {
    return [first = copies.first != nullptr ? copies.first : target.data, stride = copies.stride](int32_t worker) {
      return Array<T>{first + worker * stride, int32_t(stride), 0};
    };
  }
};

// The first of a loop's views, if it has tickets. It tells the body whether this is the dry run.
struct Counting {};

template <class T> struct Tickets {
  T *counter;
  T own[2];

  HYB_INLINE Tickets stand_in() const {
    return *this;
  }
  HYB_INLINE T *operator()(int32_t /*worker*/) {
    return own;
  }
};

template <class StandIn> HYB_INLINE void renew(StandIn &, bool /*takes*/) {}

template <class T> HYB_INLINE void renew(Tickets<T> &tickets, bool takes) {
  tickets.own[0] = takes && tickets.own[1] ? atomic_add<relaxed>(tickets.counter, tickets.own[0]) : 0;
  tickets.own[1] = 0;
}

// `run` takes a thread and a range of indices.
template <class Run> struct Counted { Run run; };

} // namespace machinery

template <class Operation, class T> HYB_INLINE machinery::Total<Operation, T> total(T *target) {
  return {target};
}

// One thread fills and merges the copies, which must cost less than the loop's atomic operations would.
template <class Operation, class T> HYB_INLINE machinery::Bins<Operation, T> bins(Array<T> target, int64_t operations) {
  constexpr size_t most_bytes = 1 << 20;
  const bool pays =
      target.length * sizeof(T) <= most_bytes && int64_t{target.length} * machinery::worker_count() <= operations;
  return {target, machinery::Copies<Operation, T>(pays ? size_t(target.length) : 0)};
}

template <class Operation, class T> HYB_INLINE void add_to_bins(Array<T> own, int32_t bin, T value) {
  if (own.length > 0)
    add_to_total<Operation>(&own[bin], value);
  else
    Operation::update(&own[bin], value);
}

HYB_INLINE machinery::Counting counting() {
  return {};
}

template <int Number, int64_t Step, class T> HYB_INLINE machinery::Tickets<T> tickets(T *counter) {
  return {counter, {}};
}

// A body like any other, for scalar loops and for gangs.
template <int Width, int Depth, class Body, class... Views> HYB_INLINE auto wide(Body body, const Views &...views) {
  return [body](auto... stand_ins) {
    return [=](Thread &thread, auto... indices) { body(thread, stand_ins(thread.index.x)..., indices...); };
  }(views.stand_in()...);
}

template <int Width, int Depth, class Body, class... Views>
HYB_INLINE auto wide(Body body, const machinery::Counting &, const Views &...views) {
  auto run = [body](auto... stand_ins) {
    return [=](Thread &thread, int32_t first, int32_t end) mutable {
      const int32_t worker = thread.index.x;
      (machinery::renew(stand_ins, false), ...);
      for (int32_t index = first; index < end; index++) body(thread, true, stand_ins(worker)..., index);
      (machinery::renew(stand_ins, true), ...);
      for (int32_t index = first; index < end; index++) body(thread, false, stand_ins(worker)..., index);
    };
  }(views.stand_in()...);
  return machinery::Counted<decltype(run)>{run};
}

// The real run finds in the cache what the dry one has read.
template <class From, class To, class Run>
HYB_INLINE void parallel_for(Thread &thread, From from, To to, machinery::Counted<Run> body) {
  using namespace machinery;
  constexpr uint64_t batch = 2048;
  if (from >= to) return;
  auto work = [=](Thread & worker, uint64_t begin, uint64_t end) __attribute__((flatten)) {
    for (Run run = body.run; begin < end && !has_faulted(*worker.launch); begin += batch)
      run(worker, advance<int32_t>(from, begin), advance<int32_t>(from, end - begin > batch ? begin + batch : end));
  };
  spread(*thread.launch, distance<int32_t>(from, to), work);
  if (has_faulted(*thread.launch)) throw ThreadExit{};
}

} // namespace hyb

#endif
