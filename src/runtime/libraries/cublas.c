/* cublas.c: matrix products. */
#include "libraries/library.h"
#include "libraries/search.h"
#include "support/report.h"

enum { CUBLAS_CONSTANTS(LIBRARY_CONSTANT) };

static struct {
  CUBLAS_FUNCTIONS(LIBRARY_POINTER)
} table;
static bool is_open;

static void open_library(void) {
  void *library = library_search("cublas", 13, 12);
  is_open = library != NULL CUBLAS_FUNCTIONS(LIBRARY_FIND);
}

static bool serves(const HybLibraryCall *call, const Device *gpu) {
  static Once once = ONCE_INITIALIZER;
  if (call->first.element == HYB_ELEMENT_BFLOAT16 && gpu->properties.major < 8) return false;
  system_once(&once, open_library);
  return is_open;
}

static bool shares_handle(const HybLibraryCall *call, const HybLibraryCall *other) {
  return call->operation == other->operation;
}

static void destroy(LibraryHandle handle) {
  table.cublasDestroy_v2(handle.products);
}

static unsigned create(const HybLibraryCall *call, CUstream stream, LibraryHandle *handle) {
  (void)call;
  TRY(table.cublasCreate_v2(&handle->products));
  /* Or the parts of a long sum may be added in the result's 16 bits. */
  unsigned status = table.cublasSetMathMode(handle->products, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  if (status == 0) status = table.cublasSetStream_v2(handle->products, stream);
  if (status != 0) destroy(*handle);
  return status;
}

/* cuBLAS reads matrices by columns, so it sees each of ours transposed, and multiplies the second by the first. */
static unsigned queue(const HybLibraryCall *call, LibraryHandle handle, LibraryAddresses addresses) {
  static const unsigned types[] = {[HYB_ELEMENT_HALF] = CUDA_R_16F,
                                   [HYB_ELEMENT_BFLOAT16] = CUDA_R_16BF,
                                   [HYB_ELEMENT_FLOAT] = CUDA_R_32F,
                                   [HYB_ELEMENT_DOUBLE] = CUDA_R_64F};
  const HybMatrix *first = &call->first, *second = &call->second, *result = &call->result;
  bool transposes_first = (call->flags & HYB_LIBRARY_TRANSPOSE_FIRST) != 0;
  bool transposes_second = (call->flags & HYB_LIBRARY_TRANSPOSE_SECOND) != 0;
  bool is_double = first->element == HYB_ELEMENT_DOUBLE;
  bool uses_tf32 = first->element == HYB_ELEMENT_FLOAT && (call->flags & HYB_LIBRARY_ALLOW_TF32) != 0;
  unsigned sums = is_double ? CUBLAS_COMPUTE_64F : uses_tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
  float alpha = (float)call->alpha, beta = (float)call->beta;
  return table.cublasGemmEx(handle.products, transposes_second ? CUBLAS_OP_T : CUBLAS_OP_N,
                            transposes_first ? CUBLAS_OP_T : CUBLAS_OP_N, result->columns, result->rows,
                            transposes_first ? first->rows : first->columns,
                            is_double ? (const void *)&call->alpha : &alpha, addresses.second, types[second->element],
                            second->row_stride, addresses.first, types[first->element], first->row_stride,
                            is_double ? (const void *)&call->beta : &beta, addresses.result, types[result->element],
                            result->row_stride, sums, CUBLAS_GEMM_DEFAULT);
}

const Library cublas_library = {"cuBLAS", CUBLAS_STATUS_ALLOC_FAILED, serves, shares_handle, create, queue, destroy};
