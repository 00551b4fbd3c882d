/* memory.c: memory on the device where a target's kernels run. On the CPU that is the host's. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

HybridizerStatus hyb_host_allocate(HybHostTarget *target, void **memory, size_t size, const HybridizerLaunch *options) {
  const Runtime *runtime = hyb_host_runtime();
  *memory = NULL;
  TRY(hyb_host_prepare(target, &options));
  if (size == 0) return HYBRIDIZER_OK;
  if (!target->is_on_gpu) {
    *memory = calloc(1, size);
    return *memory ? HYBRIDIZER_OK : hyb_host_fail(HYBRIDIZER_ERROR_MEMORY, "cannot allocate %zu bytes", size);
  }
  TRY(hyb_host_check_cuda(runtime->cuda_malloc(memory, (int64_t)size), "allocate device memory"));
  HybCudaError error = runtime->cuda_memset(*memory, 0, (int64_t)size);
  if (error != 0) {
    runtime->cuda_free(*memory);
    *memory = NULL;
  }
  return hyb_host_check_cuda(error, "clear device memory");
}

HybridizerStatus hyb_host_free(HybHostTarget *target, void *memory, const HybridizerLaunch *options) {
  if (!memory) return HYBRIDIZER_OK;
  TRY(hyb_host_prepare(target, &options));
  if (target->is_on_gpu) return hyb_host_check_cuda(hyb_host_runtime()->cuda_free(memory), "free device memory");
  free(memory);
  return HYBRIDIZER_OK;
}

HybridizerStatus hyb_host_copy(HybHostTarget *target, void *to, const void *from, size_t size,
                               const HybridizerLaunch *options) {
  if (size == 0) return HYBRIDIZER_OK;
  if (!to || !from) return hyb_host_fail(HYBRIDIZER_ERROR_ARGUMENT, "cannot copy: a pointer is null");
  TRY(hyb_host_synchronize(target, options));
  if (target->is_on_gpu)
    return hyb_host_check_cuda(hyb_host_runtime()->cuda_memcpy(to, from, (int64_t)size, HYB_COPY_DEFAULT), "copy");
  memmove(to, from, size);
  return HYBRIDIZER_OK;
}
