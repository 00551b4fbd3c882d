/* failures.c: what the double counts, and how its calls fail when a test asks for it. */
#include "double.h"

CudaDoubleCounts cuda_double_counts;
CudaDoubleFailure cuda_double_failure;

CUresult double_next_result(const char *symbol) {
  int64_t call = ++cuda_double_failure.calls;
  if (call < cuda_double_failure.first || call > cuda_double_failure.last) return CUDA_SUCCESS;
  if (cuda_double_failure.on_failure != NULL) cuda_double_failure.on_failure(symbol);
  return cuda_double_failure.error;
}

CUresult double_next_release(const char *symbol, size_t device_bytes) {
  CUresult result = double_next_result(symbol);
  if (result == CUDA_SUCCESS) return result;
  cuda_double_counts.refused_objects++;
  cuda_double_counts.refused_bytes += (int64_t)device_bytes;
  return result;
}
