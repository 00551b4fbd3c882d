// cpu/clocks.h: vector clocks for the threads of a block. They tell whether one access came before another where no
// barrier lies between them. Warp barriers and ordering atomics advance them.
#ifndef HYBRIDIZER_CPU_CLOCKS_H
#define HYBRIDIZER_CPU_CLOCKS_H

#include <hybridizer/cpu/fibers.h>

namespace hyb::machinery {

// Clocks only go up, so what earlier blocks left in them orders nothing.
class Clocks {
public:
  explicit Clocks(uint32_t threads) : threads_(threads), clocks_(static_cast<uint32_t *>(calloc(bytes(), 1))) {
    for (uint32_t rank = 0; clocks_ != nullptr && rank < threads; rank++) tick(rank);
  }

  Clocks(const Clocks &) = delete;

  ~Clocks() {
    free(clocks_);
  }

  size_t bytes() const {
    return sizeof(uint32_t) * threads_ * (threads_ + channels);
  }

  bool has_memory() const {
    return clocks_ != nullptr;
  }

  // The latest time of thread `other` that thread `rank` has heard of.
  uint32_t known_to(uint32_t rank, uint32_t other) const {
    return clocks_of(rank)[other];
  }

  void acquire(uint32_t rank, const void *address) {
    join(rank, channel_of(address));
  }

  void release(uint32_t rank, const void *address) {
    join(channel_of(address), rank);
    tick(rank);
  }

  // `members` has a bit for each lane of the thread's warp that it meets.
  void meet(uint32_t rank, uint32_t members) {
    const uint32_t first = rank - rank % warp_size;
    for (uint32_t rest = members; rest != 0; rest &= rest - 1) join(rank, first + __builtin_ctz(rest));
    for (uint32_t rest = members; rest != 0; rest &= rest - 1) join(first + __builtin_ctz(rest), rank);
    for (uint32_t rest = members; rest != 0; rest &= rest - 1) tick(first + __builtin_ctz(rest));
  }

private:
  // The clocks that atomics hand on. Addresses share them, which can only hide a race.
  static constexpr uint32_t channels = 61;

  uint32_t channel_of(const void *address) const {
    return static_cast<uint32_t>(threads_ + reinterpret_cast<uintptr_t>(address) / 4 % channels);
  }

  // Of a thread, or of a channel after them.
  uint32_t *clocks_of(uint32_t owner) const {
    return clocks_ + size_t{owner} * threads_;
  }

  void join(uint32_t into, uint32_t from) {
    uint32_t *target = clocks_of(into);
    const uint32_t *source = clocks_of(from);
    for (uint32_t rank = 0, count = threads_; rank < count; rank++)
      target[rank] = source[rank] > target[rank] ? source[rank] : target[rank];
  }

  void tick(uint32_t rank) {
    clocks_of(rank)[rank]++;
  }

  const uint32_t threads_;
  uint32_t *const clocks_;
};

} // namespace hyb::machinery

#endif
