// cuda/totals.h: views that gather a loop's atomic operations, and hand each block's result on in one.
// A thread that faults hands on what has been gathered so far (see gathered.h), and the rest of its block theirs later.
#ifndef HYBRIDIZER_CUDA_TOTALS_H
#define HYBRIDIZER_CUDA_TOTALS_H

#include <hybridizer/bins_size.h>
#include <hybridizer/gathering.h>

namespace hyb {
namespace machinery {

HYB_INLINE uint32_t rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

HYB_INLINE uint32_t threads_in_block() {
  return blockDim.x * blockDim.y * blockDim.z;
}

// The last warp of a block may lack some.
HYB_INLINE uint32_t lanes_of_warp() {
  return 0xFFFFFFFFU >> (32 - min(threads_in_block() - (rank_in_block() & ~31U), 32U));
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

// In shared memory, the instruction that adds floats keeps subnormal numbers.
template <class Operation, class T> HYB_INLINE void update_shared(T *address, T value) {
  if constexpr (std::is_same_v<Operation, Sum> && std::is_floating_point_v<T>)
    atomicAdd(address, value);
  else if constexpr (std::is_same_v<Operation, Sum>)
    atomicAdd(reinterpret_cast<Word<T> *>(address), Word<T>(value));
  else
    Operation::update(address, value);
}

// Other threads of the block may still be at work on the bins, or be doing the same.
template <class Operation, class T> HYB_NOINLINE void hand_on(const Gathered &note) {
  const auto neutral = bit_cast<Word<T>>(Operation::template neutral<T>());
#pragma unroll 1
  for (int32_t place = 0; place < note.places; place++) {
    const T value = note.copies != nullptr
                        ? bit_cast<T>(atomicExch(static_cast<Word<T> *>(note.copies) + place, neutral))
                        : *reinterpret_cast<const T *>(&note.own);
    publish_gathered<Operation>(per_lane(static_cast<T *>(note.target) + (place >> note.shift)), value);
  }
}

template <class Operation, class T> struct Total : Gathering<Total<Operation, T>> {
  T *target;
  T *mine; // in the note

  HYB_INLINE void start(int & /*used_bytes*/, Gathered *&note) {
    *note = {hand_on<Operation, T>, target, nullptr, 1, 0, {}};
    mine = reinterpret_cast<T *>(&note++->own);
    *mine = Operation::template neutral<T>();
  }

  HYB_INLINE T *at(int32_t /*index*/) const {
    return mine;
  }

  HYB_INLINE void finish() const {
    T own = *mine;
    T *const in_block = static_cast<T *>(total_memory());
    const uint32_t rank = rank_in_block(), lane = rank % 32, lanes = lanes_of_warp();
    if (rank == 0) *in_block = Operation::template neutral<T>();
    if (!all_arrive()) return publish_gathered<Operation>(target, own);
    for (uint32_t distance = 16; distance > 0; distance /= 2) {
      const T other = __shfl_down_sync(lanes, own, distance);
      if (lane + distance < __popc(lanes)) own = Operation::combine(own, other);
    }
    if (lane == 0) update_shared<Operation>(in_block, own);
    __syncthreads();
    if (rank == 0) publish_gathered<Operation>(target, *in_block);
  }
};

// The body's stand-in for bins is their array, with two members put to other uses. `length` is the number of bins
// that are in shared memory, or negative for all. `type_id` has the address of the thread's first copy above this
// many bits, which hold the shift from a bin to its place.
constexpr int shift_bits = 3;

// With `is_sized`, the runtime gives the block as much shared memory as suits the launch.
template <class Operation, bool is_sized, class T> struct Bins : Gathering<Bins<Operation, is_sized, T>> {
  Array<T> target;
  int32_t room; // in bytes
  T *copies;
  int32_t count; // of the bins that have copies
  int32_t shift;

  static HYB_INLINE int32_t capacity() {
    uint32_t bytes = HYB_BINS_BYTES;
    if constexpr (is_sized) asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    return int32_t(bytes);
  }

  // Any that follow are aligned.
  HYB_INLINE int32_t bytes() const {
    return (min(target.length, 1 << 24) * int32_t(sizeof(T)) + 7) & -8;
  }

  HYB_INLINE bool fits() const {
    return count == target.length;
  }

  HYB_INLINE Gathered noted() const {
    return {hand_on<Operation, T>, target.data, copies, count << shift, shift, {}};
  }

  // Each bin has as many copies as fit, up to one for each lane, so that the threads of a warp do not collide.
  HYB_INLINE void start(int &used_bytes, Gathered *&note) {
    if constexpr (is_sized)
      copies = reinterpret_cast<T *>(shared_memory(Thread{}) + used_bytes);
    else
      copies = reinterpret_cast<T *>(static_cast<uint8_t *>(bins_memory()) + used_bytes);
    used_bytes += room;
    const int32_t places = room / int32_t(sizeof(T));
    count = target.length <= places * HYB_BINS_EXCESS ? min(target.length, places) : 0;
    shift = count > 0 ? min(31 - __clz(places / count), 5) : 0;
    *note++ = noted();
    for (int32_t place = rank_in_block(); place < count << shift; place += threads_in_block())
      copies[place] = Operation::template neutral<T>();
    if (count > 0) __syncthreads();
  }

  HYB_INLINE Array<T> at(int32_t /*index*/) const {
    const auto first = uint32_t(__cvta_generic_to_shared(copies + (rank_in_block() & ((1 << shift) - 1))));
    return {target.data, fits() ? -1 : count, int32_t(first << shift_bits) | shift};
  }

  HYB_INLINE void finish() const {
    if (count == 0) return;
    if (!all_arrive()) return hand_on<Operation, T>(noted());
    for (int32_t bin = rank_in_block(); bin < count; bin += threads_in_block()) {
      T value = Operation::template neutral<T>();
      for (int32_t copy = 0; copy < 1 << shift; copy++)
        value = Operation::combine(value, copies[(bin << shift) + ((copy + bin) & ((1 << shift) - 1))]);
      publish_gathered<Operation>(per_lane(&target[bin]), value);
    }
  }
};

template <class View> constexpr bool has_bins = false;
template <class Operation, bool is_sized, class T> constexpr bool has_bins<Bins<Operation, is_sized, T>> = true;

template <class View> HYB_INLINE bool is_gathered(const View &view) {
  if constexpr (has_bins<View>)
    return view.fits();
  else
    return true;
}

template <class Action, class View> HYB_INLINE void if_bins(Action action, View &view) {
  if constexpr (has_bins<View>) action(view);
}

// Each histogram gets what it needs of an equal part, then the larger ones what they can of the rest. What is left
// goes to further copies.
template <class... Views> HYB_INLINE void share_out(Views &...views) {
  constexpr int32_t count = (0 + ... + has_bins<Views>);
  int32_t left = 0, needed = 0;
  auto each = [&](auto action) { (if_bins(action, views), ...); };
  each([&](auto &bins) { left = bins.capacity() & -8; });
  const int32_t part = left / count & -8;
  each([&](auto &bins) { left -= bins.room = min(bins.bytes(), part); });
  each([&](auto &bins) {
    const int32_t more = min(bins.bytes() - bins.room, left);
    bins.room += more;
    left -= more;
    needed += bins.room;
  });
  const int32_t times = needed > 0 ? 1 + left / needed : 1;
  each([&](auto &bins) { bins.room *= times; });
}

// Calls loop(thread) between the start and the finish of the views.
template <class Loop, class... Views> HYB_INLINE void with_views(Thread &thread, Loop loop, Views &...views) {
  constexpr int count = (0 + ... + Views::notes);
  if constexpr (count == 0) {
    loop(thread);
  } else {
    Gathered notes[count + 1], *next_note = notes;
    notes[count].hand_on = nullptr;
    if constexpr ((has_bins<Views> || ...)) share_out(views...);
    int used_bytes = 0;
    (views.start(used_bytes, next_note), ...);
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

template <class Operation, bool is_sized, class T>
HYB_INLINE machinery::Bins<Operation, is_sized, T> bins(Array<T> target) {
  return {{}, target};
}

// Addresses on the stacks of different threads look alike.
template <Order order, class T> HYB_INLINE void add_for_warp(T *address, T value) {
  constexpr uint32_t all = 0xFFFFFFFF;
  int is_common = false;
  if (__activemask() == all) __match_all_sync(all, reinterpret_cast<uint64_t>(address), &is_common);
  const bool combines = is_common && !__isLocal(machinery::for_space_test(address));
  if (order == ordered) __threadfence();
  if (combines) {
    __syncwarp();
    for (int distance = 16; distance > 0; distance /= 2)
      value = Sum::combine(value, __shfl_xor_sync(all, value, distance));
  }
  if (!combines || machinery::rank_in_block() % 32 == 0) Sum::update(address, value);
  if (order == ordered && combines) __syncwarp();
  if (order == ordered) __threadfence();
}

template <class Operation, class T> HYB_INLINE void add_to_bins(Array<T> own, int32_t bin, T value) {
  using namespace machinery;
  const uint32_t first = uint32_t(own.type_id) >> shift_bits, step = sizeof(T)
                                                                     << (own.type_id & ((1 << shift_bits) - 1));
  if (own.length < 0 || bin < own.length)
    update_shared<Operation>(static_cast<T *>(__cvta_shared_to_generic(first + uint32_t(bin) * step)), value);
  else
    Operation::update(per_lane(own.data + bin), value);
}

} // namespace hyb

#endif
