/* tables.h: the parts of cuBLAS and cuFFT that the runtime uses. They are declared here so that it builds without a
 * toolkit; tests/runtime/library_tables_test.c holds every line against their headers. */
#ifndef RUNTIME_LIBRARY_TABLES_H
#define RUNTIME_LIBRARY_TABLES_H

#include "gpu/driver_table.h"

typedef struct cublasContext *cublasHandle_t;
typedef int cufftHandle;
struct float2;
struct double2;

/* The symbol and its parameters, with `unsigned` for enums that have no negative value. All return such an enum. */
// clang-format off
#define CUBLAS_FUNCTIONS(X) \
  X(cublasCreate_v2, cublasHandle_t *) \
  X(cublasDestroy_v2, cublasHandle_t) \
  X(cublasSetStream_v2, cublasHandle_t, CUstream) \
  X(cublasSetMathMode, cublasHandle_t, unsigned) \
  X(cublasGemmEx, cublasHandle_t, unsigned, unsigned, int, int, int, const void *, const void *, unsigned, int, \
    const void *, unsigned, int, const void *, void *, unsigned, int, unsigned, int)

#define CUFFT_FUNCTIONS(X) \
  X(cufftCreate, cufftHandle *) \
  X(cufftDestroy, cufftHandle) \
  X(cufftSetAutoAllocation, cufftHandle, int) \
  X(cufftMakePlanMany64, cufftHandle, int, long long *, long long *, long long, long long, long long *, long long, \
    long long, unsigned, long long, size_t *) \
  X(cufftSetStream, cufftHandle, CUstream) \
  X(cufftSetWorkArea, cufftHandle, void *) \
  X(cufftExecC2C, cufftHandle, struct float2 *, struct float2 *, int) \
  X(cufftExecZ2Z, cufftHandle, struct double2 *, struct double2 *, int)
// clang-format on

#define CUBLAS_CONSTANTS(X)                                                                                            \
  X(CUBLAS_STATUS_ALLOC_FAILED, 3)                                                                                     \
  X(CUBLAS_OP_N, 0)                                                                                                    \
  X(CUBLAS_OP_T, 1)                                                                                                    \
  X(CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, 16)                                                              \
  X(CUBLAS_COMPUTE_32F, 68)                                                                                            \
  X(CUBLAS_COMPUTE_64F, 70)                                                                                            \
  X(CUBLAS_COMPUTE_32F_FAST_TF32, 77)                                                                                  \
  X(CUBLAS_GEMM_DEFAULT, -1)                                                                                           \
  X(CUDA_R_32F, 0)                                                                                                     \
  X(CUDA_R_64F, 1)                                                                                                     \
  X(CUDA_R_16F, 2)                                                                                                     \
  X(CUDA_R_16BF, 14)

#define CUFFT_CONSTANTS(X)                                                                                             \
  X(CUFFT_ALLOC_FAILED, 2)                                                                                             \
  X(CUFFT_C2C, 0x29)                                                                                                   \
  X(CUFFT_Z2Z, 0x69)

/* Macros in cufft.h. */
enum { FFT_FORWARD = -1, FFT_INVERSE = 1 };

#endif
