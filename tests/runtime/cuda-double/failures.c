/* failures.c: makes calls of the double fail when a test asks for it. */
#include "double.h"

CudaDoubleFailure cuda_double_failure;

CUresult double_next_result(void) {
  int64_t call = ++cuda_double_failure.calls;
  return call >= cuda_double_failure.first && call <= cuda_double_failure.last ? cuda_double_failure.error
                                                                               : CUDA_SUCCESS;
}
