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

// Each iteration has a stand-in of its own. `Step` is what all of them add, or 0 if that is no constant.
template <int Number, int64_t Step, class T> struct Tickets : Counting {
  T *counter;

  template <int Width> struct Run { T items[Width][2]; };
  template <int Width> HYB_INLINE void fetch(Run<Width> &, int32_t /*index*/) const {}
  template <int Width> HYB_INLINE void put(const Run<Width> &, int32_t /*index*/) const {}
  template <int Width> HYB_INLINE T *in(Run<Width> &run, int item) const {
    return run.items[item];
  }
};

// The steps from the dry run to the real one, for the iterations of a thread. Other views have none.
template <class Batch> struct Numbering {
  HYB_INLINE void reserve() {}
  HYB_INLINE void take() {}
  HYB_INLINE void hand_out() {}
  static HYB_INLINE void reset() {}

  Batch &batch;
};

template <int Width, int Depth, int Number, int64_t Step, class T>
struct Numbering<Fetched<Width, Depth, Tickets<Number, Step, T>>> {
  template <class Action> HYB_INLINE void each(Action action) {
#pragma unroll
    for (int item = 0; item < Width * Depth; item++) action(batch.runs[item / Width].items[item % Width]);
  }

  // With a constant step, neighbouring lanes get neighbouring tickets, so that their stores coalesce.
  HYB_INLINE void reserve() {
    const uint32_t lane = rank_in_block() % 32, lanes = lanes_of_warp();
    T wanted = 0;
    bool is_used = false;
    each([&](T *own) {
      const uint32_t takers = Step != 0 ? __ballot_sync(lanes, own[1] != 0) : 0;
      const T amount = Step != 0 ? multiply(T(__popc(takers)), T(Step)) : own[0];
      is_used |= Step != 0 ? takers != 0 : own[1] != 0;
      own[0] = add(wanted, multiply(T(__popc(takers & ((1U << lane) - 1))), T(Step)));
      wanted = add(wanted, amount);
    });
    BlockCounter<T> &block = block_counter<Number, T>();
    if (is_used && (Step == 0 || lane == 0)) {
      block.is_used = true;
      offset = T(atomicAdd(reinterpret_cast<Word<T> *>(&block.taken), Word<T>(wanted)));
    }
    if constexpr (Step != 0) offset = __shfl_sync(lanes, offset, 0);
  }

  // By the block's first thread, as is reset.
  HYB_INLINE void take() {
    BlockCounter<T> &block = block_counter<Number, T>();
    if (block.is_used) block.first = atomic_add<relaxed>(batch.view.counter, block.taken);
    reset();
  }

  HYB_INLINE void hand_out() {
    const T first = add(block_counter<Number, T>().first, offset);
    each([&](T *own) { own[0] = add(own[0], first); });
  }

  static HYB_INLINE void reset() {
    block_counter<Number, T>().taken = 0;
    block_counter<Number, T>().is_used = false;
  }

  Fetched<Width, Depth, Tickets<Number, Step, T>> &batch;
  T offset; // from the block's first ticket
};

// Calls run(is_counting) twice. Tells whether any thread of the block has more to do.
template <class Run, class... Batches>
HYB_INLINE bool count_and_run(Thread &thread, Run run, bool has_more, Numbering<Batches>... all) {
  run(std::true_type{});
  // Without a thread that was stopped in the body, the others would get wrong tickets.
  if (can_stop(thread) && !all_arrive()) fault(thread, HYB_FAULT_STOPPED, -1);
  (all.reserve(), ...);
  const bool goes_on = __syncthreads_or(has_more);
  if (rank_in_block() == 0) (all.take(), ...);
  __syncthreads();
  (all.hand_out(), ...);
  run(std::false_type{});
  if (goes_on) check_stop<whole_block>(thread, HYB_STOP_BETWEEN_ITERATIONS);
  return goes_on;
}

// Takes the runs that are 0, 1, 2 and so on times `stride` past the first, as far as that is below `left`.
template <int Width, int Depth, class Body, class... Views>
HYB_INLINE bool take_counted_runs(Thread &thread, uint32_t first, int64_t left, uint32_t stride, Body &body,
                                  Fetched<Width, Depth, Views>... all) {
  auto index = [&](int run) { return first + run * stride * Width; };
  auto exists = [&](int run) { return run * int64_t{stride} < left; };
#pragma unroll
  for (int run = 0; run < Depth; run++)
    if (exists(run)) (all.view.fetch(all.runs[run], int32_t(index(run))), ...);
  auto each = [&](auto is_counting) {
#pragma unroll
    for (int run = 0; run < Depth; run++) {
      if (!exists(run)) continue;
#pragma unroll
      for (int item = 0; item < Width; item++)
        body(thread, is_counting.value, all.view.in(all.runs[run], item)..., int32_t(index(run) + item));
      if constexpr (!is_counting.value) (all.view.put(all.runs[run], int32_t(index(run))), ...);
    }
  };
  return count_and_run<decltype(each), Fetched<Width, Depth, Views>...>(thread, each, exists(Depth), {all}...);
}

// A single iteration works on the arrays themselves.
template <class Body, class... Views>
HYB_INLINE bool take_counted_single(Thread &thread, int32_t index, int64_t left, uint32_t stride, Body &body,
                                    Fetched<1, 1, Views>... all) {
  auto stand_in = [&](auto &batch) {
    if constexpr (std::is_base_of_v<Counting, std::remove_reference_t<decltype(batch.view)>>)
      return batch.runs[0].items[0];
    else
      return batch.view.at(index);
  };
  auto single = [&](auto is_counting) {
    if (left > 0) body(thread, is_counting.value, stand_in(all)..., index);
  };
  return count_and_run<decltype(single), Fetched<1, 1, Views>...>(thread, single, stride < left, {all}...);
}

// As the other wide_for, but all threads of a block go round together. None ends at a fault until the loop has.
template <int Width, int Depth, class Body, class... Views>
HYB_INLINE void wide_for(Thread &thread, NarrowShare share, int32_t from, int32_t to, Body &body, Counting &,
                         Views &...views) {
  const uint32_t count = uint32_t(to) - uint32_t(from), head = (0U - uint32_t(from)) % Width;
  const uint32_t start = uint32_t(from) + head;
  const uint32_t runs =
      head < count && (views.template allows<Width>(int32_t(start)) && ...) ? (count - head) / Width : 0;
  const uint32_t singles = count - runs * Width;
  if (rank_in_block() == 0) (Numbering<Fetched<1, 1, Views>>::reset(), ...);
  __syncthreads();
  bool goes_on = runs > 0;
#pragma unroll 1
  for (int64_t run = share.rank; goes_on; run += int64_t{Depth} * share.count)
    goes_on = take_counted_runs<Width, Depth, Body, Views...>(thread, start + uint32_t(run) * Width, runs - run,
                                                              share.count, body, {views}...);
  goes_on = singles > 0;
#pragma unroll 1
  for (int64_t rank = share.rank; goes_on; rank += share.count) {
    const int32_t index = int32_t(uint32_t(from) + uint32_t(rank) + (rank < head ? 0 : runs * Width));
    goes_on = take_counted_single<Body, Views...>(thread, index, singles - rank, share.count, body, {views}...);
  }
  if (poll(thread.launch->state->faulted) == 0) return;
  if (thread.gathered != nullptr) hand_on_all(thread.gathered);
  exit_thread();
}

} // namespace machinery

HYB_INLINE machinery::Counting counting() {
  return {};
}

template <int Number, int64_t Step, class T> HYB_INLINE machinery::Tickets<Number, Step, T> tickets(T *counter) {
  return {{}, counter};
}

} // namespace hyb

#endif
