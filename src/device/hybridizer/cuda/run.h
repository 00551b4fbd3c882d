// cuda/run.h: what a __global__ function calls, besides the method that it runs.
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
  machinery::NarrowShare share = machinery::share_in_x();
  if (thread.most_sharers != 0) {
    share.count = min(share.count, thread.most_sharers);
    if (share.rank >= share.count) return;
  }
  machinery::shared_for<std::common_type_t<From, To>>(thread, share, from, to, body);
}

template <class Body>
HYB_INLINE void parallel_for_2d(Thread &thread, int32_t from_j, int32_t to_j, int32_t from_i, int32_t to_i, Body body) {
  machinery::shared_for_2d(thread, machinery::share_in_y(), machinery::share_in_x(), from_j, to_j, from_i, to_i, body);
}

// The work is from nests.h or tiles.h.
template <int Count, class Work> HYB_INLINE void parallel_nest(Thread &thread, const Axis (&bounds)[Count], Work work) {
  const Axes<Count> axes(bounds);
  if (!axes.is_empty()) work.run(thread, machinery::share_in_x(), axes);
}

// Starts a kernel that recurses: from here on, check_stack knows how deep the thread may go.
HYB_INLINE void limit_stack(Thread &thread) {
  const auto bytes = static_cast<uint32_t>(thread.launch->stack_bytes);
  thread.stack_lowest = machinery::stack_pointer();
  thread.stack_limit = thread.stack_lowest - min(thread.stack_lowest, bytes);
}

} // namespace hyb

#endif
