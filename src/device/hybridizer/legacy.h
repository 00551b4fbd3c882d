// legacy.h: starts the file that a project compiles with an nvcc command of its own. What our flags would have ensured
// is ensured here, or the compilation stops.
#ifndef HYBRIDIZER_LEGACY_H
#define HYBRIDIZER_LEGACY_H

#if __cplusplus < 201703L
#error "Hybridizer's generated code needs C++17: compile it with -std=c++17"
#endif
#if defined(__CUDACC_RDC__)
#error "The runtime cannot load relocatable device code, and kernels do not need it: remove -rdc=true"
#endif

#include <hybridizer/kernel.h>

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

#ifndef __CUDA_ARCH__
// nvcc appends the fat binary to this file's host code under this label, for cudart. The runtime loads it as it would
// any other.
extern "C" const char hybridizer_fat_binary[] __asm__("fatbinData") __attribute__((visibility("hidden")));
#define HYB_TEXT_OF(...) #__VA_ARGS__
#define HYB_VALUE_OF(...) HYB_TEXT_OF(__VA_ARGS__)

extern "C" DLL_PUBLIC const void *hybridizer_image(const char **architectures) {
  *architectures = "__CUDA_ARCH__ " HYB_VALUE_OF(__CUDA_ARCH_LIST__);
  return hybridizer_fat_binary;
}
#endif

#endif
