// cpu/blocks.h: CUDA's grid of blocks on the CPU. A block that has barriers or shared memory stays on one OpenMP
// thread. With barriers, its threads are fibers in a ring: each runs until its next barrier and passes the processor
// on, so by the time that it is resumed all the others have arrived or returned.
#ifndef HYBRIDIZER_CPU_BLOCKS_H
#define HYBRIDIZER_CPU_BLOCKS_H

#include <hybridizer/cpu/parallel.h>
#include <hybridizer/cpu/switch.h>
#include <hybridizer/cpu/thread.h>

namespace hyb {
namespace machinery {

struct FiberBlock {
  const void *arguments;
  void *caller; // the stack to resume when the block is over
};

// It lies at the top of its own stack.
struct alignas(16) Fiber {
  void *suspended;
  Fiber *next, *previous; // among those that have not returned, in the order of their indices
  FiberBlock *block;
  Thread thread;
};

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

template <auto body, class Arguments> void run_fiber(void *argument) {
  Fiber &fiber = *static_cast<Fiber *>(argument);
  const bool returned = completes([&] { body(fiber.thread, *static_cast<const Arguments *>(fiber.block->arguments)); });
  fiber.previous->next = fiber.next;
  fiber.next->previous = fiber.previous;
  // A fault ends the whole block: the others might wait forever for what this thread was to write.
  const bool block_is_over = !returned || fiber.next == &fiber;
  hybridizer_switch_stack(&fiber.suspended, block_is_over ? fiber.block->caller : fiber.next->suspended, fiber.next);
  __builtin_unreachable();
}

HYB_INLINE Fiber *fiber_on(HybStack *stack) {
  return reinterpret_cast<Fiber *>(stack) - 1;
}

inline void run_fiber_block(HybStack *stacks, Dim3 index, FiberBlock &block, void (*start)(void *)) {
  Fiber *first = fiber_on(stacks);
  for (HybStack *stack = stacks; stack != nullptr; stack = stack->next) {
    Fiber *fiber = fiber_on(stack);
    fiber->suspended = first_frame(fiber, start);
    fiber->next = stack->next != nullptr ? fiber_on(stack->next) : first;
    fiber->next->previous = fiber;
    fiber->block = &block;
    fiber->thread.block = index;
    fiber->thread.shared_used = 0;
  }
  hybridizer_switch_stack(&block.caller, first->suspended, first);
}

// One OpenMP thread's part. Its fibers keep their arenas from block to block.
inline void serve_fiber_blocks(const Launch &launch, Ranges &ranges, const void *arguments, void (*start)(void *)) {
  const HybContext &context = launch.context;
  uint64_t begin = 0, end = 0;
  if (!ranges.take(begin, end)) return;
  uint8_t *shared = take_shared_memory(launch);
  if (shared == nullptr) return;
  HybStack *stacks = context.services->acquire_stacks(static_cast<int32_t>(volume(context.block)));
  if (stacks == nullptr) return record_no_memory(launch, 0);
  Dim3 index{};
  for (HybStack *stack = stacks; stack != nullptr; stack = stack->next, index = index_after(index, context.block))
    fiber_on(stack)->thread = {&launch, index, {}, {}, shared, 0, stack->limit, fiber_on(stack)};
  FiberBlock block{arguments, nullptr};
  do {
    for (; begin < end && !has_faulted(launch); ++begin)
      run_fiber_block(stacks, index_at(begin, context.grid), block, start);
  } while (ranges.take(begin, end));
  context.services->release_stacks(stacks);
}

inline void run_fiber_blocks(const Launch &launch, const void *arguments, void (*start)(void *)) {
  const uint64_t blocks = volume(launch.context.grid);
  Ranges ranges(launch, blocks);
#pragma omp parallel if (blocks > 1)
  serve_fiber_blocks(launch, ranges, arguments, start);
}

} // namespace machinery

HYB_INLINE void sync_threads(Thread &thread) {
  machinery::Fiber *fiber = thread.fiber;
  if (fiber != nullptr && fiber->next != fiber)
    hybridizer_switch_stack(&fiber->suspended, fiber->next->suspended, fiber->next);
}

} // namespace hyb

#endif
