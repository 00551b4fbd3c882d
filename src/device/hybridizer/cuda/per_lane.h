// cuda/per_lane.h: values that nvcc must not take to be constant, or the same in all lanes of a warp.
// The transcoder's emit/atomic_lanes.h and emit/wrapping_steps.h have the reasons.
#ifndef HYBRIDIZER_CUDA_PER_LANE_H
#define HYBRIDIZER_CUDA_PER_LANE_H

#include <hybridizer/basics.h>

namespace hyb {
namespace machinery {

// ptxas sees through a shifted lane number, but not through this.
HYB_INLINE uint32_t zero_of_lane() {
  uint32_t below, own;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  asm("mov.u32 %0, %%lanemask_eq;" : "=r"(own));
  return below & own;
}

} // namespace machinery

template <class T> HYB_INLINE T *per_lane(T *address) {
  return address + machinery::zero_of_lane();
}

template <class T> HYB_INLINE T per_lane(T value) {
  return T(value | machinery::zero_of_lane());
}

// The step of a counter that may wrap around.
template <class T> HYB_INLINE T opaque(T step) {
  return per_lane(step);
}

} // namespace hyb

#endif
