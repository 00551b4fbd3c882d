// simd/blocks.h: CUDA's grid of blocks in gangs. A gang is threads that differ only in threadIdx.x, and `thread.index`
// is that of its first lane.
#ifndef HYBRIDIZER_SIMD_BLOCKS_H
#define HYBRIDIZER_SIMD_BLOCKS_H

#include <hybridizer/cpu/blocks.h>
#include <hybridizer/simd/gangs.h>

#include <new>

namespace hyb::simd {

// The gangs of a launch in order. A block with barriers or shared memory stays whole on one core.
class Grid {
public:
  HYB_NOINLINE explicit Grid(const machinery::Launch &launch)
      : shape_(launch.context), rows_per_block_(machinery::volume(shape_.block) / uint64_t(shape_.block[0])),
        has_whole_blocks_((launch.needs & (HYB_NEEDS_BARRIERS | HYB_NEEDS_SHARED)) != 0),
        rows_(uint64_t(shape_.block[0]), has_whole_blocks_ ? UINT64_MAX : blocks() * rows_per_block_) {}

  // How many gangs are dealt out as one, and how many run in turns.
  uint64_t unit() const {
    return has_whole_blocks_ ? rows_per_block_ * rows_.gangs_per_row : 1;
  }

  uint64_t batch() const {
    return has_whole_blocks_ ? unit() : 32;
  }

  uint64_t units() const {
    return blocks() * (rows_per_block_ * rows_.gangs_per_row / unit());
  }

  HYB_NOINLINE Dim3 block_of(uint64_t gang) const {
    return machinery::index_at(gang / rows_.gangs_per_row / rows_per_block_, shape_.grid);
  }

  HYB_NOINLINE Dim3 index_of(uint64_t gang) const {
    const uint64_t row = gang / rows_.gangs_per_row % rows_per_block_;
    return machinery::index_at(row * rows_.length + gang % rows_.gangs_per_row * rows_.gang_size, shape_.block);
  }

  HYB_INLINE void step(Dim3 &block, Dim3 &index) const {
    index = machinery::index_after({index.x + int32_t(rows_.gang_size) - 1, index.y, index.z}, shape_.block);
    if (index.z < shape_.block[2]) return;
    index.z = 0;
    block = machinery::index_after(block, shape_.grid);
  }

  HYB_INLINE Mask mask(Dim3 index) const {
    return first_lanes(int32_t(rows_.gang_size)) & first_lanes(int32_t(rows_.length) - index.x);
  }

private:
  // More would overflow the count of gangs, and no launch lives to reach them.
  uint64_t blocks() const {
    constexpr uint64_t most = uint64_t{1} << 53;
    return machinery::volume(shape_.grid) < most ? machinery::volume(shape_.grid) : most;
  }

  const HybContext &shape_;
  const uint64_t rows_per_block_;
  const bool has_whole_blocks_;
  const Rows rows_;
};

// For a kernel that runs each gang to its end.
template <auto kernel, class... Arguments> void run_gangs(Thread &master, Arguments... arguments) {
  const Grid grid(*master.launch);
  machinery::spread(*master.launch, grid.units(), [=](Thread &thread, uint64_t begin, uint64_t end) {
    // The launch may count on barriers that tuning has since folded away.
    begin *= grid.unit();
    end *= grid.unit();
    thread.block = grid.block_of(begin);
    thread.index = grid.index_of(begin);
    // Its address goes to no call, so it can stay in registers.
    const Grid own = grid;
    for (; begin < end; begin++, own.step(thread.block, thread.index))
      kernel(thread, arguments..., own.mask(thread.index));
  });
}

struct Gang {
  Mask mask;
  Dim3 block, index;
  int32_t resume, shared_used;
  bool runs; // it has neither ended nor reached the barrier
};

// Memory for the gangs that a core runs in turns. It is kept for later launches.
inline void *gang_memory(const Thread &thread, size_t size) {
  void *memory = machinery::context(thread).services->gang_memory(int64_t(size));
  if (memory == nullptr) fault(thread, HYB_FAULT_HEAP, -1, int64_t(size));
  return memory;
}

using BatchRunner = void (*)(const void *run, const Thread &thread, Gang *gangs, uint64_t count);

// No template, so that a satellite compiles it once and not for each kernel. The states follow a batch's gangs.
HYB_NOINLINE inline void spread_batches(const machinery::Launch &launch, size_t state_size, BatchRunner run_batch,
                                        const void *run) {
  const Grid grid(launch);
  machinery::spread(launch, grid.units(), [&](Thread &thread, uint64_t begin, uint64_t end) {
    if ((launch.needs & HYB_NEEDS_SHARED) != 0 && (thread.shared = machinery::take_shared_memory(launch)) == nullptr)
      return;
    const size_t state_room = (state_size + sizeof(Mask) - 1) / sizeof(Mask) * sizeof(Mask);
    Gang *const gangs = static_cast<Gang *>(gang_memory(thread, grid.batch() * (sizeof(Gang) + state_room)));
    Dim3 block = grid.block_of(begin * grid.unit()), index = grid.index_of(begin * grid.unit());
    for (uint64_t left = (end - begin) * grid.unit(), count = 0; left > 0; left -= count) {
      count = left < grid.batch() ? left : grid.batch();
      for (Gang *gang = gangs; gang != gangs + count; gang++, grid.step(block, index))
        new (gang) Gang{grid.mask(index), block, index, 0, 0, true};
      run_batch(run, thread, gangs, count);
    }
  });
}

template <class State, class Run>
void run_in_turns(const void *run, const Thread &worker, Gang *gangs, uint64_t count) {
  const Run own = *static_cast<const Run *>(run);
  Thread thread = worker;
  Gang *const end = gangs + count;
  State *const states = new (end) State[count];
  for (bool goes_on = true; goes_on;) {
    check_stop(thread, HYB_STOP_IN_LOOPS);
    goes_on = false;
    State *state = states;
    for (Gang *gang = gangs; gang != end; gang++, state++) {
      if (!gang->runs) continue;
      thread.block = gang->block;
      thread.index = gang->index;
      thread.shared_used = gang->shared_used;
      const int32_t reached = own(thread, gang->mask, state, gang->resume);
      gang->shared_used = thread.shared_used;
      gang->resume = reached < 0 ? -reached : reached;
      goes_on |= gang->runs = reached < 0;
    }
    if (goes_on) continue;
    // None has merely paused, so the barrier opens.
    for (Gang *gang = gangs; gang != end; gang++) goes_on |= gang->runs = gang->resume != 0;
  }
}

// For a kernel that is split. It runs a gang from where `resume` says, 0 being the start, and returns the number of the
// barrier that it has reached, that of a pause negated, or 0 at the end. What it needs later it keeps in a State.
template <auto kernel, class State, class... Arguments> void run_split_gangs(Thread &master, Arguments... arguments) {
  const auto run = [=](Thread &thread, Mask mask, State *state, int32_t resume) {
    return kernel(thread, arguments..., mask, state, resume);
  };
  spread_batches(*master.launch, sizeof(State), run_in_turns<State, decltype(run)>, &run);
}

} // namespace hyb::simd

#endif
