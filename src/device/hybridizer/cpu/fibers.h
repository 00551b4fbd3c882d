// cpu/fibers.h: the state of a block whose threads are fibers. blocks.h runs them.
#ifndef HYBRIDIZER_CPU_FIBERS_H
#define HYBRIDIZER_CPU_FIBERS_H

#include <hybridizer/cpu/thread.h>

namespace hyb::machinery {

constexpr uint32_t warp_size = 32, most_warps = 32;

// The masks have a bit for each lane.
struct Warp {
  uint32_t alive, waiting;
  Fiber *lanes[warp_size];
};

struct FiberBlock;

// What a block has in the checking mode. races.h implements it, so that other builds compile none of that.
struct Checker {
  // At each barrier, and when the block ends in any way. False after it has recorded a hazard.
  virtual bool settle(const FiberBlock &block) = 0;
  virtual ~Checker() = default;
};

// The array of a [SharedMemory] field, in a launch with grid sync. Its items follow.
struct alignas(128) StaticArray {
  StaticArray *next;
  int field;
};

struct FiberBlock {
  const void *arguments;
  void *caller;     // the stack to resume when the block is over, or waits for the grid
  Fiber *paused;    // the fiber to resume once the grid has arrived
  Checker *checker; // null outside the checking mode
  StaticArray *static_arrays;
  uint32_t threads, alive, arrived, barriers_passed, grid_barriers_passed;
  int32_t barrier;     // the position at which the first to arrive waits
  uint32_t at_barrier; // how many wait at that very one
  uint32_t idle_turns; // of fibers in warp operations, since any fiber last got further
  Warp warps[most_warps];
};

// A lane's part in a warp operation.
struct Exchange {
  uint32_t mask, source, votes;
  uint64_t given, taken;
};

// It lies at the top of its own stack.
struct alignas(16) Fiber {
  void *suspended;
  Fiber *next, *previous; // among those that have not returned, in the order of their indices
  FiberBlock *block;
  Thread thread;
  uint32_t rank;
  int32_t waits_at; // the position of its last barrier or warp operation
  Exchange exchange;
};

HYB_INLINE Fiber &fiber_at(const FiberBlock &block, uint32_t rank) {
  // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): the runtime refuses a block without threads
  return *block.warps[rank / warp_size].lanes[rank % warp_size];
}

HYB_INLINE bool is_alive(const FiberBlock &block, uint32_t rank) {
  return (block.warps[rank / warp_size].alive >> rank % warp_size & 1) != 0;
}

} // namespace hyb::machinery

#endif
