/* libraries.c: stands for both cuBLAS and cuFFT. It multiplies doubles, and "transforms" by negating the first real
 * part by way of the work area, which has a kibibyte for each column. It has no plan for 13 columns. */
#include "libraries/tables.h"

#include <stdlib.h>

#define DECLARE(name, ...) unsigned name(__VA_ARGS__);
CUBLAS_FUNCTIONS(DECLARE)
CUFFT_FUNCTIONS(DECLARE)

enum { MOST_PLANS = 256, CUFFT_INVALID_SIZE = 8, CUFFT_NO_WORKSPACE = 13 };

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

_Atomic int library_double_made, library_double_alive;
static double *work_areas[MOST_PLANS];

unsigned cublasCreate_v2(cublasHandle_t *handle) {
  library_double_made++;
  library_double_alive++;
  *handle = malloc(1);
  return 0;
}

unsigned cublasDestroy_v2(cublasHandle_t handle) {
  library_double_alive--;
  free(handle);
  return 0;
}

unsigned cublasSetStream_v2(cublasHandle_t handle, CUstream stream) {
  return 0;
}

unsigned cublasSetMathMode(cublasHandle_t handle, unsigned mode) {
  return 0;
}

static double element(const double *matrix, unsigned is_transposed, int stride, int row, int column) {
  return is_transposed ? matrix[row * stride + column] : matrix[column * stride + row];
}

unsigned cublasGemmEx(cublasHandle_t handle, unsigned transposes_a, unsigned transposes_b, int m, int n, int depth,
                      const void *alpha, const void *a, unsigned a_type, int a_stride, const void *b, unsigned b_type,
                      int b_stride, const void *beta, void *c, unsigned c_type, int c_stride, unsigned sums, int way) {
  for (int i = 0; i < m * n; i++) {
    double sum = 0, *result = (double *)c + (ptrdiff_t)(i / m) * c_stride + i % m;
    for (int k = 0; k < depth; k++)
      sum += element(a, transposes_a, a_stride, i % m, k) * element(b, transposes_b, b_stride, k, i / m);
    *result = *(const double *)alpha * sum + *(const double *)beta * *result;
  }
  return 0;
}

unsigned cufftCreate(cufftHandle *plan) {
  library_double_alive++;
  *plan = library_double_made++ % MOST_PLANS;
  return 0;
}

unsigned cufftDestroy(cufftHandle plan) {
  library_double_alive--;
  work_areas[plan] = NULL;
  return 0;
}

unsigned cufftSetAutoAllocation(cufftHandle plan, int allocates) {
  return 0;
}

unsigned cufftMakePlanMany64(cufftHandle plan, int rank, long long *sizes, long long *from, long long from_step,
                             long long from_stride, long long *to, long long to_step, long long to_stride,
                             unsigned type, long long count, size_t *work_size) {
  *work_size = (size_t)sizes[rank - 1] * 1024;
  return sizes[rank - 1] == 13 ? CUFFT_INVALID_SIZE : 0;
}

unsigned cufftSetStream(cufftHandle plan, CUstream stream) {
  return 0;
}

unsigned cufftSetWorkArea(cufftHandle plan, void *area) {
  work_areas[plan] = area;
  return 0;
}

unsigned cufftExecC2C(cufftHandle plan, struct float2 *from, struct float2 *to, int direction) {
  return CUFFT_NO_WORKSPACE;
}

unsigned cufftExecZ2Z(cufftHandle plan, struct double2 *from, struct double2 *to, int direction) {
  if (work_areas[plan] == NULL) return CUFFT_NO_WORKSPACE;
  *work_areas[plan] = *(double *)from;
  *(double *)to = -*work_areas[plan];
  return 0;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
