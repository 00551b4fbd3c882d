// cpu/groups.h: warp operations and the grid barrier, on the fibers of blocks.h.
#ifndef HYBRIDIZER_CPU_GROUPS_H
#define HYBRIDIZER_CPU_GROUPS_H

#include <hybridizer/cpu/blocks.h>
#include <new>

namespace hyb {
namespace machinery {

// Ends the operation for all its lanes, if those that have not returned are all waiting in it.
inline bool complete_exchange(Warp &warp, uint32_t mask) {
  const uint32_t members = mask & warp.alive;
  if ((members & ~warp.waiting) != 0) return false;
  uint32_t votes = 0;
  for (uint32_t rest = members; rest != 0; rest &= rest - 1) {
    const Exchange &lane = warp.lanes[__builtin_ctz(rest)]->exchange;
    if (lane.mask != mask) return false;
    if (lane.given != 0) votes |= rest & -rest;
  }
  for (uint32_t rest = members; rest != 0; rest &= rest - 1) {
    Exchange &lane = warp.lanes[__builtin_ctz(rest)]->exchange;
    lane.taken = (members >> lane.source & 1) != 0 ? warp.lanes[lane.source]->exchange.given : lane.given;
    lane.votes = votes;
  }
  warp.waiting &= ~members;
  return true;
}

// Every warp operation is one of these.
inline const Exchange &exchange(Thread &thread, uint32_t mask, uint64_t value, uint32_t source, int32_t position) {
  Fiber *fiber = thread.fiber;
  FiberBlock &block = *fiber->block;
  Warp &warp = block.warps[fiber->rank / warp_size];
  const uint32_t own = 1U << fiber->rank % warp_size;
  fiber->exchange = {mask | own, source % warp_size, 0, value, 0};
  fiber->waits_at = position;
  warp.waiting |= own;
  block.idle_turns = 0;
  for (yield(fiber); (warp.waiting & own) != 0 && !complete_exchange(warp, mask | own); yield(fiber))
    if (++block.idle_turns > block.alive) end_in_deadlock(*fiber);
  return fiber->exchange;
}

// Each round runs every block up to its next grid barrier.
inline void run_rounds(const Launch &launch, FiberBlock *blocks, uint64_t count) {
  while (true) {
    run_on_workers(launch, count, [blocks](int32_t, Ranges ranges) {
      for (HybRange range; ranges.take(range);)
        for (uint64_t number = range.begin; number < range.end; number++) resume_fibers(blocks[number]);
    });
    const FiberBlock *waiting = nullptr, *returned = nullptr;
    for (uint64_t number = count; number-- > 0;)
      (blocks[number].paused != nullptr ? waiting : returned) = &blocks[number];
    if (waiting == nullptr || has_faulted(launch)) return;
    // A GPU would wait forever.
    if (returned != nullptr) return record_split_grid(*waiting, *returned);
  }
}

// A launch with grid sync: every block has its own stacks and shared memory from start to end.
inline void run_whole_grid(const Launch &launch, const void *arguments, void (*start)(void *)) {
  const HybContext &context = launch.context;
  const uint64_t count = volume(context.grid), stride = static_cast<uint64_t>(context.shared_bytes) / 128 * 128 + 128;
  auto *blocks = static_cast<FiberBlock *>(calloc(count, sizeof(FiberBlock)));
  auto *shared = static_cast<uint8_t *>(operator new (count *stride, std::align_val_t{128}, std::nothrow));
  HybStack *stacks = context.services->acquire_stacks(static_cast<int32_t>(count * volume(context.block)));
  if (blocks != nullptr && shared != nullptr && stacks != nullptr) {
    HybStack *unseated = stacks;
    for (uint64_t number = 0; number < count; number++) {
      blocks[number].arguments = arguments;
      unseated = seat_fibers(launch, blocks[number], unseated, shared + number * stride);
      reset_fibers(context, blocks[number], number, start);
    }
    run_rounds(launch, blocks, count);
    for (uint64_t number = 0; number < count; number++) close_block(blocks[number]);
  } else {
    record_no_memory(launch, static_cast<int64_t>(count * stride));
  }
  if (stacks != nullptr) context.services->release_stacks(stacks);
  operator delete (shared, std::align_val_t{128});
  free(blocks);
}

} // namespace machinery

HYB_INLINE void sync_warp(Thread &thread, uint32_t mask, int32_t position = -1) {
  machinery::exchange(thread, mask, 0, 0, position);
}

template <class T> HYB_INLINE T shuffle(Thread &thread, uint32_t mask, T value, uint32_t lane, int32_t position = -1) {
  uint64_t words[(sizeof(T) + 7) / 8] = {};
  memcpy(words, &value, sizeof value);
  for (uint64_t &word : words) word = machinery::exchange(thread, mask, word, lane, position).taken;
  memcpy(static_cast<void *>(&value), words, sizeof value);
  return value;
}

HYB_INLINE uint32_t ballot(Thread &thread, uint32_t mask, bool vote, int32_t position = -1) {
  return machinery::exchange(thread, mask, vote, 0, position).votes;
}

// CUDA never promises that lanes run together, and here they do not.
HYB_INLINE uint32_t active_lanes(const Thread &thread) {
  return 1U << thread.fiber->rank % machinery::warp_size;
}

inline void sync_grid(Thread &thread, int32_t position = -1) {
  if (!machinery::context(thread).grid_sync) fault(thread, HYB_FAULT_GRID_SYNC, position);
  machinery::FiberBlock &block = *thread.fiber->block;
  const uint32_t passed = block.grid_barriers_passed;
  sync_threads(thread, position);
  // The first thread to go on waits on behalf of its block.
  if (block.grid_barriers_passed != passed) return;
  block.grid_barriers_passed++;
  block.paused = thread.fiber;
  hybridizer_switch_stack(&thread.fiber->suspended, block.caller, nullptr);
}

} // namespace hyb

#endif
