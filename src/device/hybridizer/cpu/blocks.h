// cpu/blocks.h: CUDA's grid of blocks on the CPU. A block that has barriers or shared memory stays on one worker.
// With barriers, its threads are fibers in a ring: each runs until it must wait and passes the processor on.
// Without warp operations, by the time that it is resumed all the others have reached the barrier or returned.
#ifndef HYBRIDIZER_CPU_BLOCKS_H
#define HYBRIDIZER_CPU_BLOCKS_H

#include <hybridizer/cpu/fibers.h>
#include <hybridizer/cpu/hazards.h>
#include <hybridizer/cpu/parallel.h>
#include <hybridizer/cpu/switch.h>
#include <hybridizer/cpu/thread.h>
#include <new>

namespace hyb {
namespace machinery {

HYB_INLINE uint64_t volume(const int32_t *size) {
  return static_cast<uint64_t>(size[0]) * static_cast<uint64_t>(size[1]) * static_cast<uint64_t>(size[2]);
}

HYB_INLINE Dim3 index_at(uint64_t rank, const int32_t *size) {
  const uint64_t width = static_cast<uint64_t>(size[0]), height = static_cast<uint64_t>(size[1]);
  return {static_cast<int32_t>(rank % width), static_cast<int32_t>(rank / width % height),
          static_cast<int32_t>(rank / width / height)};
}

HYB_INLINE Dim3 index_after(Dim3 index, const int32_t *size) {
  if (index.x + 1 < size[0]) return {index.x + 1, index.y, index.z};
  if (index.y + 1 < size[1]) return {0, index.y + 1, index.z};
  return {0, 0, index.z + 1};
}

// Null after a recorded fault.
inline uint8_t *take_shared_memory(const Launch &launch) {
  uint8_t *shared = launch.context.services->shared_memory(launch.context.shared_bytes);
  if (shared == nullptr) record_no_memory(launch, launch.context.shared_bytes);
  return shared;
}

template <auto body, class Arguments> void run_plain_blocks(const Launch &launch, const Arguments &arguments) {
  const HybContext &context = launch.context;
  const uint64_t blocks = volume(context.grid), threads = volume(context.block);
  const bool has_shared = (launch.needs & HYB_NEEDS_SHARED) != 0;
  // A unit of work is one thread, so that even one block uses every core, unless blocks must stay whole or abound.
  const uint64_t unit = has_shared || blocks > UINT32_MAX ? threads : 1;
  const uint64_t units_per_block = threads / unit;
  spread(launch, blocks * units_per_block, [=, &launch, &context](Thread &thread, uint64_t begin, uint64_t end) {
    if (has_shared && (thread.shared = take_shared_memory(launch)) == nullptr) return;
    thread.block = index_at(begin / units_per_block, context.grid);
    thread.index = index_at(begin % units_per_block, context.block);
    for (uint64_t left = (end - begin) * unit; left > 0; --left) {
      thread.shared_used = 0;
      body(thread, arguments);
      thread.index = index_after(thread.index, context.block);
      if (thread.index.z == context.block[2]) {
        thread.index.z = 0;
        thread.block = index_after(thread.block, context.grid);
      }
    }
  });
}

// After a fiber has reached the barrier or returned. False after a recorded hazard.
HYB_INLINE bool open_barrier_if_full(FiberBlock &block) {
  block.idle_turns = 0;
  if (block.arrived < block.alive) return true;
  const bool is_split = block.arrived > 0 && block.at_barrier < block.threads;
  if ((is_split && !tolerate_split_barrier(block)) || (block.checker != nullptr && !block.checker->settle(block)))
    return false;
  block.arrived = block.at_barrier = 0;
  block.barriers_passed++;
  return true;
}

HYB_INLINE void yield(Fiber *fiber) {
  if (fiber->next != fiber) hybridizer_switch_stack(&fiber->suspended, fiber->next->suspended, fiber->next);
}

// It never returns, so ASan must not guard its frame.
template <auto body, class Arguments> __attribute__((no_sanitize_address)) void run_fiber(void *argument) {
  Fiber &fiber = *static_cast<Fiber *>(argument);
  FiberBlock &block = *fiber.block;
  const bool returned =
      completes(*fiber.thread.launch, [&] { body(fiber.thread, *static_cast<const Arguments *>(block.arguments)); });
  if (!returned) forget_frames(fiber.thread.stack_limit, &fiber);
  block.alive--;
  block.warps[fiber.rank / warp_size].alive &= ~(1U << fiber.rank % warp_size);
  if (!returned && block.checker != nullptr) block.checker->settle(block);
  const bool is_sound = returned && open_barrier_if_full(block);
  fiber.previous->next = fiber.next;
  fiber.next->previous = fiber.previous;
  // A fault ends the whole block: the others might wait forever for what this thread was to write.
  const bool block_is_over = !is_sound || fiber.next == &fiber;
  hybridizer_switch_stack(&fiber.suspended, block_is_over ? block.caller : fiber.next->suspended, fiber.next);
  __builtin_unreachable();
}

HYB_INLINE Fiber *fiber_on(HybStack *stack) {
  return reinterpret_cast<Fiber *>(stack) - 1;
}

// A fault abandons the threads that wait at a barrier.
inline void close_block(FiberBlock &block) {
  for (uint32_t rank = 0; rank < block.threads && block.alive > 0; rank++)
    forget_frames(fiber_at(block, rank).thread.stack_limit, &fiber_at(block, rank));
  delete block.checker;
  while (StaticArray *array = block.static_arrays) {
    block.static_arrays = array->next;
    operator delete (array, std::align_val_t{alignof(StaticArray)});
  }
}

// Gives a block the first stacks of a list, and returns the others.
inline HybStack *seat_fibers(const Launch &launch, FiberBlock &block, HybStack *stack, uint8_t *shared) {
  const uint32_t threads = static_cast<uint32_t>(volume(launch.context.block));
  block.threads = threads;
  Dim3 index{};
  for (uint32_t rank = 0; rank < threads; rank++, stack = stack->next) {
    Fiber *fiber = block.warps[rank / warp_size].lanes[rank % warp_size] = fiber_on(stack);
    Thread &thread = fiber->thread = {};
    thread.launch = &launch;
    thread.index = index;
    thread.shared = shared;
    thread.stack_limit = stack->limit;
    thread.fiber = fiber;
    fiber->block = &block;
    fiber->rank = rank;
    index = index_after(index, launch.context.block);
  }
  return stack;
}

// Leaves the block paused ahead of its first thread.
inline void reset_fibers(const HybContext &context, FiberBlock &block, uint64_t number, void (*start)(void *)) {
  const uint32_t threads = block.threads;
  const Dim3 index = index_at(number, context.grid);
  Fiber *previous = &fiber_at(block, threads - 1);
  for (uint32_t rank = 0; rank < threads; rank++) {
    Fiber *fiber = &fiber_at(block, rank);
    fiber->suspended = first_frame(fiber, start);
    fiber->previous = previous;
    previous = previous->next = fiber;
    fiber->thread.block = index;
    fiber->thread.shared_used = 0;
  }
  for (uint32_t rank = 0; rank < threads; rank += warp_size)
    block.warps[rank / warp_size].alive = threads - rank < warp_size ? (1U << (threads - rank)) - 1 : ~0U;
  block.alive = threads;
  block.paused = block.warps[0].lanes[0];
}

// Does nothing to a block that is over.
inline void resume_fibers(FiberBlock &block) {
  Fiber *fiber = block.paused;
  if (fiber == nullptr) return;
  block.paused = nullptr;
  hybridizer_switch_stack(&block.caller, fiber->suspended, fiber);
}

// One worker's part. Its fibers keep their arenas from block to block.
inline void serve_fiber_blocks(const Launch &launch, Ranges ranges, const void *arguments, void (*start)(void *)) {
  const HybContext &context = launch.context;
  HybRange range;
  if (!ranges.take(range)) return;
  uint8_t *shared = take_shared_memory(launch);
  if (shared == nullptr) return;
  HybStack *stacks = context.services->acquire_stacks(static_cast<int32_t>(volume(context.block)));
  if (stacks == nullptr) return record_no_memory(launch, 0);
  FiberBlock block{};
  block.arguments = arguments;
  seat_fibers(launch, block, stacks, shared);
  do {
    for (; range.begin < range.end && !has_faulted(launch); ++range.begin) {
      if (must_stop(launch)) break;
      reset_fibers(context, block, range.begin, start);
      resume_fibers(block);
    }
  } while (ranges.take(range));
  close_block(block);
  context.services->release_stacks(stacks);
}

inline void run_fiber_blocks(const Launch &launch, const void *arguments, void (*start)(void *)) {
  run_on_workers(launch, volume(launch.context.grid),
                 [&](int32_t, Ranges ranges) { serve_fiber_blocks(launch, ranges, arguments, start); });
}

} // namespace machinery

HYB_INLINE void sync_threads(Thread &thread, int32_t position = -1) {
  machinery::Fiber *fiber = thread.fiber;
  if (fiber == nullptr) return;
  machinery::FiberBlock &block = *fiber->block;
  const uint32_t passed = block.barriers_passed;
  fiber->waits_at = position;
  if (block.arrived++ == 0) block.barrier = position;
  block.at_barrier += position == block.barrier;
  if (!machinery::open_barrier_if_full(block)) throw machinery::ThreadExit{};
  // The last to arrive yields too, so that threads go on in the order of their indices.
  do machinery::yield(fiber);
  while (block.barriers_passed == passed);
}

} // namespace hyb

#endif
