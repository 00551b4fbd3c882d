/* cub_library.c: stands for CUB's library, beside the test satellite that the double runs. */
#include "double.h"

#include <dlfcn.h>
#include <hybridizer/cub_call.h>
#include <stdio.h>

/* Copies `count` doubles from the first array to the second, through the scratch memory. Like CUB it calls the driver
 * itself, and does not wait. */
HybCubOutcome hybridizer_cub_Copy(HybCubCall *call) {
  static char failure[32];
  call->scratch_size = (size_t)call->count * sizeof(double);
  if (call->scratch == NULL) return HYB_CUB_ACCEPTED;
  __typeof__(cuMemcpyAsync) *copy = (__typeof__(copy))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemcpyAsync");
  CUdeviceptr scratch = driver_address(call->scratch);
  CUresult result = copy(scratch, driver_address(call->first), call->scratch_size, call->stream);
  if (result == CUDA_SUCCESS) result = copy(driver_address(call->second), scratch, call->scratch_size, call->stream);
  if (result == CUDA_SUCCESS) return HYB_CUB_ACCEPTED;
  (void)snprintf(failure, sizeof failure, "CUB met error %u", result);
  call->failure = failure;
  return HYB_CUB_FAILED;
}
