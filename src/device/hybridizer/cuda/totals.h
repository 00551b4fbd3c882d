// cuda/totals.h: views that gather a loop's atomic operations, and hand each block's result on in one.
// A thread that faults hands on what has been gathered so far (see gathered.h), and the rest of its block theirs later.
#ifndef HYBRIDIZER_CUDA_TOTALS_H
#define HYBRIDIZER_CUDA_TOTALS_H

#include <hybridizer/atomics.h>
#include <hybridizer/bins_size.h>
#include <hybridizer/values.h>

namespace hyb {

#define HYB_GATHERED(Name, neutral_value, combined, atomic, on_shared)                                                 \
  struct Name {                                                                                                        \
    static constexpr machinery::Gather kind = machinery::Gather::Name;                                                 \
    template <class T> static constexpr T neutral = T(neutral_value);                                                  \
    template <class T> static HYB_INLINE T combine(T first, T second) {                                                \
      return combined;                                                                                                 \
    }                                                                                                                  \
    template <class T> static HYB_INLINE void publish(T *address, T value) {                                           \
      if (value != neutral<T>) atomic<relaxed>(address, value);                                                        \
    }                                                                                                                  \
    template <class T> static HYB_INLINE void share(T *address, T value) {                                             \
      on_shared(reinterpret_cast<machinery::Word<T> *>(address), machinery::Word<T>(value));                           \
    }                                                                                                                  \
  };
HYB_GATHERED(Sum, 0, add(first, second), atomic_add, atomicAdd)
HYB_GATHERED(And, -1, first &second, atomic_and, atomicAnd)
HYB_GATHERED(Or, 0, first | second, atomic_or, atomicOr)
#undef HYB_GATHERED

namespace machinery {

HYB_INLINE uint32_t rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

HYB_INLINE uint32_t threads_in_block() {
  return blockDim.x * blockDim.y * blockDim.z;
}

// A barrier, which tells whether no thread of the block has faulted.
HYB_INLINE bool all_arrive() {
  return uint32_t(__syncthreads_count(1)) == threads_in_block();
}

// One of each for all the loops of a staged kernel.
HYB_INLINE void *bins_memory() {
  __shared__ __align__(16) uint64_t bins[HYB_BINS_BYTES / sizeof(uint64_t)];
  return bins;
}

HYB_INLINE void *total_memory() {
  __shared__ uint64_t total;
  return &total;
}

// What a view without elements has to say to a wide loop.
template <class Self> struct Gathering {
  static constexpr int notes = 1;
  template <int Width> struct Run {};
  template <int Width> HYB_INLINE bool allows(int32_t /*start*/) const {
    return true;
  }
  template <int Width> HYB_INLINE void fetch(Run<Width> &, int32_t /*index*/) const {}
  template <int Width> HYB_INLINE void put(const Run<Width> &, int32_t /*index*/) const {}
  template <int Width> HYB_INLINE auto in(Run<Width> &, int /*item*/) {
    return static_cast<Self *>(this)->at(0);
  }
};

template <class Operation, class T> struct Total : Gathering<Total<Operation, T>> {
  T *target;
  T *mine; // in the note

  HYB_INLINE void start(int & /*next_share*/, Gathered *&note) {
    *note = {target, nullptr, {}, 1, 0, sizeof(T) == 8, Operation::kind};
    mine = reinterpret_cast<T *>(&note++->own);
    *mine = Operation::template neutral<T>;
  }

  HYB_INLINE T *at(int32_t /*index*/) const {
    return mine;
  }

  HYB_INLINE void finish() const {
    T own = *mine;
    T *const in_block = static_cast<T *>(total_memory());
    const uint32_t rank = rank_in_block(), lane = rank % 32, lanes = min(threads_in_block() - (rank - lane), 32U);
    if (rank == 0) *in_block = Operation::template neutral<T>;
    if (!all_arrive()) return Operation::publish(target, own);
    for (uint32_t distance = 16; distance > 0; distance /= 2) {
      const T other = T(__shfl_down_sync(0xFFFFFFFFU >> (32 - lanes), Word<T>(own), distance));
      if (lane + distance < lanes) own = Operation::combine(own, other);
    }
    if (lane == 0) Operation::share(in_block, own);
    __syncthreads();
    if (rank == 0) Operation::publish(target, *in_block);
  }
};

// More bins than fit get the atomic operations as written.
template <class T, int Shares> HYB_INLINE bool fit(int32_t count) {
  return count <= int32_t(HYB_BINS_BYTES / sizeof(T) / Shares);
}

// Each bin has as many copies as fit, up to one for each lane, so that the threads of a warp do not collide.
template <class T, int Shares> HYB_INLINE int copies_shift(int32_t count) {
  constexpr int capacity = HYB_BINS_BYTES / sizeof(T) / Shares;
  return min(__clz(max(count, 1) - 1) - __clz(capacity - 1), 5);
}

template <class Operation, int Shares, class T> struct Bins : Gathering<Bins<Operation, Shares, T>> {
  Array<T> target;
  T *copies;

  HYB_INLINE bool fits() const {
    return fit<T, Shares>(target.length);
  }

  HYB_INLINE int shift() const {
    return copies_shift<T, Shares>(target.length);
  }

  HYB_INLINE Gathered noted() const {
    return {target.data,    copies,         {}, fits() ? target.length << shift() : 0, uint8_t(shift()),
            sizeof(T) == 8, Operation::kind};
  }

  HYB_INLINE void start(int &next_share, Gathered *&note) {
    copies = static_cast<T *>(bins_memory()) + next_share++ * (HYB_BINS_BYTES / sizeof(T) / Shares);
    *note++ = noted();
    if (!fits()) return;
    for (int32_t place = rank_in_block(); place < target.length << shift(); place += threads_in_block())
      copies[place] = Operation::template neutral<T>;
    __syncthreads();
  }

  HYB_INLINE Array<T> at(int32_t /*index*/) const {
    if (!fits()) return target;
    return {copies + (rank_in_block() & ((1 << shift()) - 1)), target.length, 0};
  }

  HYB_INLINE void finish() const {
    if (!fits()) return;
    if (!all_arrive()) return hand_on(noted());
    const int32_t count = 1 << shift();
    for (int32_t bin = rank_in_block(); bin < target.length; bin += threads_in_block()) {
      T value = Operation::template neutral<T>;
      for (int32_t copy = 0; copy < count; copy++)
        value = Operation::combine(value, copies[bin * count + ((copy + bin) & (count - 1))]);
      Operation::publish(&target[bin], value);
    }
  }
};

template <class View> constexpr bool has_bins = false;
template <class Operation, int Shares, class T> constexpr bool has_bins<Bins<Operation, Shares, T>> = true;

template <class View> HYB_INLINE bool is_gathered(const View &view) {
  if constexpr (has_bins<View>)
    return view.fits();
  else
    return true;
}

// Calls loop(thread) between the start and the finish of the views.
template <class Loop, class... Views> HYB_INLINE void with_views(Thread &thread, Loop loop, Views &...views) {
  constexpr int count = (0 + ... + Views::notes);
  if constexpr (count == 0) {
    loop(thread);
  } else {
    Gathered notes[count + 1], *next_note = notes;
    notes[count].operation = Gather::None;
    int next_share = 0;
    (views.start(next_share, next_note), ...);
    // If other code of the kernel needs the thread in memory, the notes need not follow it there.
    Thread worker = thread;
    worker.gathered = notes;
    loop(worker);
    worker.gathered = nullptr;
    thread = worker;
    (views.finish(), ...);
  }
}

} // namespace machinery

template <class Operation, class T> HYB_INLINE machinery::Total<Operation, T> total(T *target) {
  return {{}, target, nullptr};
}

template <class Operation, class T> HYB_INLINE void add_to_total(T *own, T value) {
  *own = Operation::combine(*own, value);
}

template <class T> HYB_INLINE Array<T> first_elements(T *data, int64_t count) {
  return {data, count > 0 ? int32_t(count) : 0, 0};
}

template <class Operation, int Shares, class T> HYB_INLINE machinery::Bins<Operation, Shares, T> bins(Array<T> target) {
  return {{}, target, nullptr};
}

template <class Operation, int Shares, class T, class Index>
HYB_INLINE void add_to_bins(Array<T> own, Index bin, T value) {
  if (machinery::fit<T, Shares>(own.length))
    Operation::share(own.data + (uint32_t(bin) << machinery::copies_shift<T, Shares>(own.length)), value);
  else
    Operation::publish(own.data + bin, value);
}

} // namespace hyb

#endif
