// cuda/nvcc_faults.h: the faults of NVIDIA's compilers that tests have shown, and who is known to be free of each.
// tests/nvcc has a program for each fault, which fails if this file frees a compiler that has it.
//
// NVVM turns C++ into PTX. Its faults follow the toolkit and the architecture: from compute capability 10.0 on it is
// another, newer LLVM. A release that was not checked counts as having every fault.
//
// ptxas turns PTX into machine code. Its faults have no row here, since the driver has a ptxas of its own, for the GPUs
// that a satellite has only PTX for, and no build can know that one's release.
#ifndef HYBRIDIZER_CUDA_NVCC_FAULTS_H
#define HYBRIDIZER_CUDA_NVCC_FAULTS_H

namespace hyb::nvcc {

constexpr int release = 100 * __CUDACC_VER_MAJOR__ + __CUDACC_VER_MINOR__;
#ifdef __CUDA_ARCH__
constexpr bool is_new_llvm = __CUDA_ARCH__ >= 1000;
#else
constexpr bool is_new_llvm = false;
#endif

constexpr bool is_checked =
    release == 1206 || release == 1208 || release == 1209 || (release >= 1300 && release <= 1302);

// receding_counters.cu
constexpr bool cuts_loops_short = !(is_checked && is_new_llvm);

// backward_indices.cu, far_indices.cu
constexpr bool misreads_indices = !(is_checked && is_new_llvm);

// absolute_nan.cu: it makes abs.f32, which ptxas gets wrong, of `x > 0 ? x : 0 - x` and other ways to clear a sign.
constexpr bool invents_absolute_values = !is_checked || is_new_llvm;

} // namespace hyb::nvcc

#endif
