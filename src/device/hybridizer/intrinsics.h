// intrinsics.h: what CUDAIntrinsics and HybMath need on every flavor.
#ifndef HYBRIDIZER_INTRINSICS_H
#define HYBRIDIZER_INTRINSICS_H

#include <hybridizer/basics.h>
#include <math.h>
#include <stdio.h> // for users' printf

#ifndef __CUDACC__
#include <hybridizer/cpu/cuda_names.h>
#endif

namespace hyb {

template <class T> HYB_INLINE T atomic_add_floating(T *address, T amount) {
#ifdef __CUDACC__
  // A thread's own stack has no atomic instructions, and needs none.
  if (__isLocal(address)) {
    const T old = *address;
    *address = old + amount;
    return old;
  }
#endif
  return atomicAdd(address, amount);
}

HYB_INLINE float inverse_erfc(float value) {
  return erfcinvf(value);
}

HYB_INLINE double inverse_erfc(double value) {
  return erfcinv(value);
}

} // namespace hyb

#endif
