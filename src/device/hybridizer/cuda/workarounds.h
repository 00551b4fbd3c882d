// cuda/workarounds.h: values that nvcc must not see through. The transcoder's workarounds/ has the reasons.
#ifndef HYBRIDIZER_CUDA_WORKAROUNDS_H
#define HYBRIDIZER_CUDA_WORKAROUNDS_H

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

// Operands of atomics, which must not seem to be the same in all lanes of a warp.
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

// An index that must not be taken apart. It costs no instruction.
template <class T> HYB_INLINE T as_whole(T index) {
  if constexpr (sizeof(T) == 8)
    asm("" : "+l"(index));
  else
    asm("" : "+r"(index));
  return index;
}

// The same number, in a register that no comparison of the other sign uses. ptxas removes the first form only late.
HYB_INLINE uint32_t separately(uint32_t value) {
  asm("{ .reg .b16 low, high; mov.b32 {low, high}, %0; mov.b32 %0, {low, high}; }" : "+r"(value));
  return value;
}

HYB_INLINE int32_t separately(int32_t value) {
  asm("lop3.b32 %0, %0, 0, 0, 0xf0;" : "+r"(value));
  return value;
}

} // namespace hyb

#endif
