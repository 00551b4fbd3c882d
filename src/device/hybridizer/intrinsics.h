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

HYB_INLINE float inverse_erfc(float value) {
  return erfcinvf(value);
}

HYB_INLINE double inverse_erfc(double value) {
  return erfcinv(value);
}

} // namespace hyb

#endif
