// cuda/tickets.h: atomic additions whose results are used, made once for a warp or a block. See tuning/tickets.h.
#ifndef HYBRIDIZER_CUDA_TICKETS_H
#define HYBRIDIZER_CUDA_TICKETS_H

#include <hybridizer/cuda/wide.h>

namespace hyb {

// As atomic_add, where all threads have the same counter. The lanes that come together take their tickets in order.
template <Order order, class T> HYB_INLINE T take_ticket(T *counter, T amount) {
  const uint32_t lanes = __activemask(), lane = machinery::rank_in_block() % 32, leader = __ffs(lanes) - 1;
  T before = multiply(T(__popc(lanes & ((1U << lane) - 1))), amount), all = multiply(T(__popc(lanes)), amount);
  if (!__all_sync(lanes, amount == __shfl_sync(lanes, amount, leader))) {
    all = 0;
    for (uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
      if (__ffs(rest) - 1 == lane) before = all;
      all = add(all, __shfl_sync(lanes, amount, __ffs(rest) - 1));
    }
  }
  if (order == ordered) __threadfence(), __syncwarp(lanes);
  T first = 0;
  if (lane == leader) first = atomic_add<relaxed>(per_lane(counter), all);
  first = __shfl_sync(lanes, first, leader);
  if (order == ordered) __syncwarp(lanes), __threadfence();
  return add(first, before);
}

namespace machinery {

// What a block knows of the counter with this number in its loop.
template <class T> struct BlockCounter {
  T taken, first;
  bool is_used; // though perhaps for nothing
};

template <int Number, class T> HYB_INLINE BlockCounter<T> &block_counter() {
  __shared__ BlockCounter<T> counter;
  return counter;
}

// The first of a loop's views, if it has tickets. It tells the body whether this is the dry run.
struct Counting : Gathering<Counting> {
  static constexpr int notes = 0;
  HYB_INLINE void start(int & /*used_bytes*/, Gathered *& /*note*/) const {}
  HYB_INLINE void finish() const {}
};

// The body's stand-in is a place for its ticket, counted from the block's first.
template <int Number, class T> struct Tickets : Counting {
  T *counter;
  T single;

  template <int Width> struct Run { T items[Width]; };
  template <int Width> HYB_INLINE void fetch(Run<Width> &, int32_t /*index*/) const {}
  template <int Width> HYB_INLINE void put(const Run<Width> &, int32_t /*index*/) const {}
  template <int Width> HYB_INLINE T *in(Run<Width> &run, int item) const {
    return &run.items[item];
  }
  HYB_INLINE T *at(int32_t /*index*/) {
    return &single;
  }
};

// The first thread calls this ahead of the loop, and with `takes` between each dry run and the real one.
template <class View> HYB_INLINE void renew(View &, bool /*takes*/) {}

template <int Number, class T> HYB_INLINE void renew(Tickets<Number, T> &view, bool takes) {
  BlockCounter<T> &block = block_counter<Number, T>();
  if (takes && block.is_used) block.first = atomic_add<relaxed>(view.counter, block.taken);
  block.taken = 0;
  block.is_used = false;
}

// Calls run(is_counting) twice. Tells whether any thread of the block has more to do.
template <class Run, class... Views> HYB_INLINE bool count_and_run(Run run, bool has_more, Views &...views) {
  run(std::true_type{});
  const bool goes_on = __syncthreads_or(has_more);
  if (rank_in_block() == 0) (renew(views, true), ...);
  __syncthreads();
  run(std::false_type{});
  return goes_on;
}

// Of the runs from `first` on, only those below `left` exist.
template <int Width, int Depth, class Body, class... Views>
HYB_INLINE bool take_counted_runs(Thread &thread, uint32_t first, int64_t left, int64_t stride, Body &body,
                                  Fetched<Width, Depth, Views>... all) {
  auto index = [&](int run) { return first + uint32_t(run * stride) * Width; };
#pragma unroll
  for (int run = 0; run < Depth; run++)
    if (run * stride < left) (all.view.fetch(all.runs[run], int32_t(index(run))), ...);
  auto each = [&](auto is_counting) {
#pragma unroll
    for (int run = 0; run < Depth; run++) {
      if (run * stride >= left) break;
#pragma unroll
      for (int item = 0; item < Width; item++)
        body(thread, is_counting.value, all.view.in(all.runs[run], item)..., int32_t(index(run) + item));
      if constexpr (!is_counting.value) (all.view.put(all.runs[run], int32_t(index(run))), ...);
    }
  };
  return count_and_run(each, Depth * stride < left, all.view...);
}

// As the other wide_for, but all threads of a block go round together. None ends at a fault until the loop has.
template <int Width, int Depth, class Body, class... Views>
HYB_INLINE void wide_for(Thread &thread, NarrowShare share, int32_t from, int32_t to, Body &body, Counting &,
                         Views &...views) {
  const uint32_t count = uint32_t(to) - uint32_t(from), head = (0U - uint32_t(from)) % Width;
  const uint32_t start = uint32_t(from) + head;
  const uint32_t runs = head < count && (views.template allows<Width>(int32_t(start)) && ...) ? (count - head) / Width : 0;
  const uint32_t singles = count - runs * Width;
  if (rank_in_block() == 0) (renew(views, false), ...);
  __syncthreads();
  bool goes_on = runs > 0;
#pragma unroll 1
  for (int64_t run = share.rank; goes_on; run += int64_t{Depth} * share.count)
    goes_on = take_counted_runs<Width, Depth, Body, Views...>(thread, start + uint32_t(run) * Width,
                                                              runs - run, share.count, body, {views}...);
  goes_on = singles > 0;
#pragma unroll 1
  for (int64_t rank = share.rank; goes_on; rank += share.count) {
    const int32_t index = int32_t(uint32_t(from) + uint32_t(rank) + (rank < head ? 0 : runs * Width));
    auto single = [&](auto is_counting) {
      if (rank < singles) body(thread, is_counting.value, views.at(index)..., index);
    };
    goes_on = count_and_run(single, rank + share.count < singles, views...);
  }
  if (poll(thread.launch->state->faulted) == 0) return;
  if (thread.gathered != nullptr) hand_on_all(thread.gathered);
  exit_thread();
}

} // namespace machinery

HYB_INLINE machinery::Counting counting() {
  return {};
}

template <int Number, class T> HYB_INLINE machinery::Tickets<Number, T> tickets(T *counter) {
  return {{}, counter};
}

// The compiler merges a warp's additions to shared memory, which gives its lanes neighbouring tickets.
template <int Number, class T> HYB_INLINE void count_ticket(T *own, T amount) {
  machinery::BlockCounter<T> &block = machinery::block_counter<Number, T>();
  block.is_used = true;
  *own = T(atomicAdd(reinterpret_cast<machinery::Word<T> *>(&block.taken), machinery::Word<T>(amount)));
}

template <int Number, class T> HYB_INLINE T counted_ticket(T *own, T /*amount*/) {
  return add(machinery::block_counter<Number, T>().first, *own);
}

} // namespace hyb

#endif
