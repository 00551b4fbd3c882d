// cuda/run.h: the __global__ function around a kernel's body.
#ifndef HYBRIDIZER_CUDA_RUN_H
#define HYBRIDIZER_CUDA_RUN_H

#include <hybridizer/cuda/groups.h>
#include <hybridizer/cuda/stages.h>
#include <hybridizer/cuda/thread.h>
#include <hybridizer/loops.h>

namespace hyb {
namespace machinery {

// The runtime gives a flat kernel a shape with no more axes than its loop has, and under 2^32 threads on each.
HYB_INLINE NarrowShare share_in_x() {
  return {blockIdx.x * blockDim.x + threadIdx.x, gridDim.x * blockDim.x};
}

HYB_INLINE NarrowShare share_in_y() {
  return {blockIdx.y * blockDim.y + threadIdx.y, gridDim.y * blockDim.y};
}

} // namespace machinery

template <class From, class To, class Body> HYB_INLINE void parallel_for(Thread &thread, From from, To to, Body body) {
  if constexpr (sizeof(std::common_type_t<From, To>) == sizeof(int32_t)) {
    const HybContext &launch = *thread.launch;
    if ((launch.window_from | launch.window_to) != 0) from = launch.window_from, to = launch.window_to;
  }
  machinery::shared_for<std::common_type_t<From, To>>(thread, machinery::share_in_x(), from, to, body);
}

template <class Body>
HYB_INLINE void parallel_for_2d(Thread &thread, int32_t from_j, int32_t to_j, int32_t from_i, int32_t to_i, Body body) {
  machinery::shared_for_2d(thread, machinery::share_in_y(), machinery::share_in_x(), from_j, to_j, from_i, to_i, body);
}

namespace machinery {

template <Mode mode, int32_t needs, auto body, class Arguments>
HYB_INLINE void run(const HybContext &context, const Arguments &arguments) {
  Thread thread{};
  thread.launch = &context;
  if constexpr ((needs & HYB_NEEDS_STACK) != 0) {
    thread.stack_lowest = stack_pointer();
    thread.stack_limit = thread.stack_lowest - min(thread.stack_lowest, static_cast<uint32_t>(context.stack_bytes));
  }
  if constexpr (mode != Mode::Staged) {
    body(thread, arguments);
  } else if (blockIdx.x != 0) {
    serve_stages(thread);
  } else if (threadIdx.x == 0) {
    body(thread, arguments);
    announce(context.state->stages_over, 1);
  }
}

} // namespace machinery
} // namespace hyb

#define HYB_DEFINE_KERNEL(symbol, mode, needs, Arguments, bounds)                                                      \
  static HYB_INLINE void symbol##_body(hyb::Thread &, const Arguments &);                                              \
  extern "C" __global__ void bounds symbol(const __grid_constant__ HybContext context,                                 \
                                           const __grid_constant__ Arguments arguments) {                              \
    hyb::machinery::run<hyb::machinery::Mode::mode, (needs), symbol##_body>(context, arguments);                       \
  }                                                                                                                    \
  static HYB_INLINE void symbol##_body([[maybe_unused]] hyb::Thread &thread,                                           \
                                       [[maybe_unused]] const Arguments &arguments)

#define HYB_KERNEL(symbol, mode, needs, Arguments) HYB_DEFINE_KERNEL(symbol, mode, needs, Arguments, )

// A staged kernel's shape is the runtime's, and its registers are those of the hungriest staged loop in the satellite,
// so the user's bounds cannot apply to it.
#define HYB_BOUNDS_Single(threads, blocks) __launch_bounds__(threads, blocks)
#define HYB_BOUNDS_Flat(threads, blocks) __launch_bounds__(threads, blocks)
#define HYB_BOUNDS_Blocks(threads, blocks) __launch_bounds__(threads, blocks)
#define HYB_BOUNDS_Staged(threads, blocks)

#define HYB_BOUNDED_KERNEL(symbol, mode, needs, Arguments, maxThreads, minBlocks)                                      \
  HYB_DEFINE_KERNEL(symbol, mode, needs, Arguments, HYB_BOUNDS_##mode(maxThreads, minBlocks))

#endif
