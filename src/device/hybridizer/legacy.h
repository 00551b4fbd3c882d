// legacy.h: starts a file that an old project compiles with a command of its own. What our flags would have ensured
// is ensured here, or the compilation stops.
#ifndef HYBRIDIZER_LEGACY_H
#define HYBRIDIZER_LEGACY_H

#if __cplusplus < 201703L
#error "Hybridizer's generated code needs C++17: compile it with -std=c++17"
#endif
#if defined(__CUDACC_RDC__)
#error "The runtime cannot load relocatable device code, and kernels do not need it: remove -rdc=true"
#endif
#if !defined(__CUDACC__) && !defined(_OPENMP)
#error "Hybridizer's OMP flavor needs OpenMP: compile it with -fopenmp"
#endif
#if defined(__FAST_MATH__) && !defined(__CUDACC__)
#error "-ffast-math drops tests for NaN that kernels rely on: remove it (or -Ofast), and give hybridizer --fast-math"
#endif

#if defined(__CUDACC__)
#elif defined(__clang__)
#if defined(__OPTIMIZE__) && !defined(HYB_NO_STRICT_ALIASING)
#error "With clang, compile Hybridizer's generated code with -fno-strict-aliasing -DHYB_NO_STRICT_ALIASING"
#endif
#ifndef HYB_FAST_MATH
#pragma clang fp contract(off)
#endif
#elif defined(HYB_FAST_MATH)
#pragma GCC optimize("no-strict-aliasing")
#else
#pragma GCC optimize("no-strict-aliasing", "fp-contract=off")
#endif

#include <hybridizer/kernel.h>

#ifdef __CUDACC__
// nvcc never fuses these intrinsics.
#define HYB_ROUNDED(name, intrinsic)                                                                                   \
  HYB_INLINE float name(float a, float b) {                                                                            \
    return __f##intrinsic##_rn(a, b);                                                                                  \
  }                                                                                                                    \
  HYB_INLINE double name(double a, double b) {                                                                         \
    return __d##intrinsic##_rn(a, b);                                                                                  \
  }

namespace hyb {
HYB_ROUNDED(add, add)
HYB_ROUNDED(subtract, sub)
HYB_ROUNDED(multiply, mul)
} // namespace hyb

// nvcc appends the fat binary to this file's host code under this label, for cudart. The manifest shows it to the
// runtime, which loads it as it would any other.
extern "C" const char hybridizer_image[] __asm__("fatbinData") __attribute__((visibility("hidden")));
#define HYB_IMAGE hybridizer_image
#define HYB_TEXT_OF(...) #__VA_ARGS__
#define HYB_VALUE_OF(...) HYB_TEXT_OF(__VA_ARGS__)
#define HYB_ARCHITECTURES "__CUDA_ARCH__ " HYB_VALUE_OF(__CUDA_ARCH_LIST__)
#else
#define HYB_IMAGE 0
#endif

#endif
