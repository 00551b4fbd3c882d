// simd/simd.h: all that vectorised code needs, besides kernel.h.
#ifndef HYBRIDIZER_SIMD_SIMD_H
#define HYBRIDIZER_SIMD_SIMD_H

// GCC's AVX-512 intrinsics start from a register that they leave undefined.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <hybridizer/simd/blocks.h>
#include <hybridizer/simd/checks.h>
#include <hybridizer/simd/gangs.h>
#include <hybridizer/simd/locals.h>
#include <hybridizer/simd/mathematics.h>
#include <hybridizer/simd/memory.h>
#include <hybridizer/simd/nests.h>
#include <hybridizer/simd/rows.h>
#include <hybridizer/simd/survivors.h>

namespace kernels {
namespace simd = hyb::simd;
} // namespace kernels

#endif
