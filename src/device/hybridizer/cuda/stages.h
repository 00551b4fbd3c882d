// cuda/stages.h: staged kernels. The first thread of block 0, the master, runs the method and publishes each parallel
// loop; the other blocks wait for loops and run them. The launch is cooperative, so all blocks are on the GPU at once.
#ifndef HYBRIDIZER_CUDA_STAGES_H
#define HYBRIDIZER_CUDA_STAGES_H

#include <hybridizer/cuda/thread.h>
#include <hybridizer/loops.h>
#include <new>

namespace hyb {
namespace machinery {

struct Stage {
  int32_t number;
  alignas(16) uint8_t closure[HYB_STAGE_CLOSURE_BYTES];
};

HYB_INLINE void announce(uint32_t &word, uint32_t value) {
  __threadfence();
  *static_cast<volatile uint32_t *>(&word) = value;
}

// The workers know a loop by its number, and its lambda has no name, so publishing it defines the friend that they
// call. Through a function pointer, each staged kernel would get the registers and compile time of all the satellite's
// loops.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma nv_diag_suppress 940, 1301
template <int Number> struct StageNumber {
  friend HYB_INLINE void run_stage(StageNumber, Thread &thread, const void *closure);
};
#pragma GCC diagnostic pop

template <int Number, class Work> struct StageDefinition {
  friend HYB_INLINE void run_stage(StageNumber<Number>, Thread &thread, const void *closure) {
    Work work = *static_cast<const Work *>(closure);
    work(thread, NarrowShare{(blockIdx.x - 1) * blockDim.x + threadIdx.x, (gridDim.x - 1) * blockDim.x});
  }
};

// Has every worker call work(thread, share), and waits for them.
template <int Number, class Work> HYB_INLINE void publish(Thread &thread, const Work &work) {
  static_assert(sizeof(StageDefinition<Number, Work>) > 0);
  static_assert(sizeof(Work) <= HYB_STAGE_CLOSURE_BYTES, "a parallel loop captures more than 4 KiB");
  static_assert(alignof(Work) <= 16, "a parallel loop captures a value that is aligned to more than 16 bytes");
  HybLaunchState &state = *thread.launch->state;
  Stage &stage = *static_cast<Stage *>(thread.launch->stage);
  stage.number = Number;
  new (stage.closure) Work(work);
  state.blocks_finished = 0;
  announce(state.stage, state.stage + 1);
  while (poll(state.blocks_finished) != gridDim.x - 1)
    if (poll(state.faulted) != 0) exit_thread();
  __threadfence();
  if (poll(state.faulted) != 0) exit_thread();
}

// False if the master has returned or any thread has faulted.
HYB_INLINE bool await_stage(const HybLaunchState &state, uint32_t stage) {
  while (poll(state.stage) != stage) {
    if ((poll(state.stages_over) | poll(state.faulted)) != 0) return false;
    __nanosleep(64); // leaves the memory system to the master
  }
  __threadfence();
  return true;
}

template <int... Numbers> HYB_INLINE void serve_stages(Thread &thread) {
  HybLaunchState &state = *thread.launch->state;
  const Stage &stage = *static_cast<const Stage *>(thread.launch->stage);
  for (uint32_t next = 1;; ++next) {
    // If the first thread has faulted, nobody says to go on.
    if (__syncthreads_or(threadIdx.x == 0 && await_stage(state, next)) == 0) return;
    const int32_t number = stage.number;
    ((number == Numbers ? run_stage(StageNumber<Numbers>{}, thread, stage.closure) : void()), ...);
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(&state.blocks_finished, 1U);
    }
  }
}

} // namespace machinery

template <int Number, class From, class To, class Body>
HYB_INLINE void staged_for(Thread &thread, From from, To to, Body body) {
  if (from >= to) return;
  machinery::publish<Number>(thread, [=](Thread &worker, machinery::NarrowShare share) mutable {
    machinery::shared_for<std::common_type_t<From, To>>(worker, share, from, to, body);
  });
}

template <int Number, class Body>
HYB_INLINE void staged_for_2d(Thread &thread, int32_t from_j, int32_t to_j, int32_t from_i, int32_t to_i, Body body) {
  if (from_j >= to_j || from_i >= to_i) return;
  machinery::publish<Number>(thread, [=](Thread &worker, machinery::NarrowShare share) mutable {
    machinery::shared_for_2d(worker, machinery::NarrowShare{0, 1}, share, from_j, to_j, from_i, to_i, body);
  });
}

template <int Number, int Count, class Work>
HYB_INLINE void staged_nest(Thread &thread, const Axis (&bounds)[Count], Work work) {
  const Axes<Count> axes(bounds);
  if (axes.is_empty()) return;
  machinery::publish<Number>(thread,
                             [=](Thread &worker, machinery::NarrowShare share) { work.run(worker, share, axes); });
}

} // namespace hyb

#endif
