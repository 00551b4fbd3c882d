// cuda/groups.h: warp operations and the grid barrier.
#ifndef HYBRIDIZER_CUDA_GROUPS_H
#define HYBRIDIZER_CUDA_GROUPS_H

#include <hybridizer/cuda/thread.h>
#include <string.h>

namespace hyb {
namespace machinery {

template <class T, class Exchange> HYB_INLINE T by_words(T value, Exchange exchange) {
  uint32_t words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
#pragma unroll
  for (uint32_t &word : words) word = exchange(word);
  memcpy(&value, words, sizeof value);
  return value;
}

} // namespace machinery

HYB_INLINE void sync_warp(const Thread &, uint32_t mask, int32_t /*position*/ = -1) {
  __syncwarp(mask);
}

template <class T>
HYB_INLINE T shuffle(const Thread &, uint32_t mask, T value, uint32_t lane, int32_t /*position*/ = -1) {
  return machinery::by_words(value, [=](uint32_t word) { return __shfl_sync(mask, word, static_cast<int>(lane)); });
}

HYB_INLINE uint32_t ballot(const Thread &, uint32_t mask, bool vote, int32_t /*position*/ = -1) {
  return __ballot_sync(mask, vote);
}

HYB_INLINE uint32_t active_lanes(const Thread &) {
  return __activemask();
}

namespace machinery {

// False if the launch has faulted: then some block may never arrive.
HYB_NOINLINE inline bool wait_for_other_blocks(HybLaunchState *state) {
  const uint32_t passed = poll(state->stage);
  __threadfence();
  if (atomicAdd(&state->blocks_finished, 1U) + 1 == gridDim.x * gridDim.y * gridDim.z) {
    atomicExch(&state->blocks_finished, 0U);
    __threadfence();
    atomicAdd(&state->stage, 1U);
  }
  while (poll(state->stage) == passed && poll(state->faulted) == 0) {
  }
  __threadfence();
  return poll(state->faulted) == 0;
}

} // namespace machinery

// Any thread may have returned or faulted, so the one that waits for its block is whichever comes first.
HYB_INLINE void sync_grid(Thread &thread, int32_t position = -1) {
  if (!thread.launch->grid_sync) fault(thread, HYB_FAULT_GRID_SYNC, position);
  __shared__ uint32_t is_taken;
  const uint32_t lanes = __activemask();
  uint32_t earlier_lanes;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(earlier_lanes));
  const bool is_candidate = (lanes & earlier_lanes) == 0;
  if (is_candidate) atomicExch(&is_taken, 0U);
  __syncthreads();
  const bool waits = is_candidate && atomicExch(&is_taken, 1U) == 0;
  if (__syncthreads_or(waits && !machinery::wait_for_other_blocks(thread.launch->state))) machinery::exit_thread();
}

} // namespace hyb

#endif
