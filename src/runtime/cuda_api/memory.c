/* memory.c: the hyb_cuda functions that allocate, copy and fill memory. */
#include "cuda_api/errors.h"
#include "profile/usage.h"
#include "support/report.h"
#include "support/settings.h"

#include <string.h>

static CUresult allocate(void **address, int64_t size, bool on_host) {
  *address = NULL;
  if (size == 0) return CUDA_SUCCESS;
  if (size < 0) return CUDA_ERROR_OUT_OF_MEMORY; /* as a size_t, more than there is */
  if (hyb_device_is_stand_in()) {
    *address = system_allocate_aligned(256, (size_t)size);
    return *address != NULL ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
  }
  Device *device = NULL;
  TRY(device_open(&device));
  if (!on_host) return pool_allocate_unpooled(&device->pool, size, address);
  return pool_allocate_pinned(address, (size_t)size, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
}

HybCudaError hyb_cuda_malloc(void **address, int64_t size) {
  return cuda_remember(allocate(address, size, false));
}

HybCudaError hyb_cuda_malloc_host(void **address, int64_t size) {
  return cuda_remember(allocate(address, size, true));
}

HybCudaError hyb_cuda_free(void *address) {
  if (address != NULL && !hyb_device_is_stand_in()) return ON_GPU(cuMemFree(driver_address(address)));
  system_free_aligned(address);
  return CUDA_SUCCESS;
}

HybCudaError hyb_cuda_free_host(void *address) {
  if (address != NULL && !hyb_device_is_stand_in()) return ON_GPU(cuMemFreeHost(address));
  system_free_aligned(address);
  return CUDA_SUCCESS;
}

/* The pool's idle memory counts as free, since any allocation here can have it. */
static CUresult measure_gpu_memory(int64_t *free_bytes, int64_t *total_bytes) {
  Device *device = NULL;
  size_t unused = 0;
  size_t total = 0;
  TRY(device_open(&device));
  TRY(driver.cuMemGetInfo(&unused, &total));
  *free_bytes = (int64_t)unused + pool_idle_bytes(&device->pool);
  *total_bytes = (int64_t)total;
  return CUDA_SUCCESS;
}

HybCudaError hyb_cuda_mem_get_info(int64_t *free_bytes, int64_t *total_bytes) {
  if (!hyb_device_is_stand_in()) return cuda_remember(measure_gpu_memory(free_bytes, total_bytes));
  system_memory(free_bytes, total_bytes);
  return CUDA_SUCCESS;
}

static CUresult copy(void *to, const void *from, int64_t size, int32_t kind, CUstream stream, bool waits) {
  if (kind < HYB_COPY_HOST_TO_HOST || kind > HYB_COPY_DEFAULT) return CUDA_ERROR_COPY_DIRECTION;
  if (size == 0) return CUDA_SUCCESS;
  if (size < 0 || to == NULL || from == NULL) return CUDA_ERROR_INVALID_VALUE;
  if (hyb_device_is_stand_in()) {
    memmove(to, from, (size_t)size);
    return CUDA_SUCCESS;
  }
  Device *device = NULL;
  TRY(device_open(&device));
  bool suits_ring = waits && (size >= RING_LEAST_BYTES || settings()->is_timed);
  if (suits_ring && kind == HYB_COPY_HOST_TO_DEVICE)
    return ring_copy_one(&device->ring, (void *)from, to, size, HYB_BUFFER_UPLOAD, "cuda.Memcpy");
  if (suits_ring && kind == HYB_COPY_DEVICE_TO_HOST)
    return ring_copy_one(&device->ring, to, (void *)from, size, HYB_BUFFER_DOWNLOAD, "cuda.Memcpy");
  if (kind == HYB_COPY_HOST_TO_DEVICE || kind == HYB_COPY_DEVICE_TO_HOST)
    usage_add_copy(kind == HYB_COPY_HOST_TO_DEVICE ? HYB_BUFFER_UPLOAD : HYB_BUFFER_DOWNLOAD, size);
  TRY(driver.cuMemcpyAsync(driver_address(to), driver_address(from), (size_t)size, stream));
  return waits ? driver.cuStreamSynchronize(stream) : CUDA_SUCCESS;
}

HybCudaError hyb_cuda_memcpy(void *to, const void *from, int64_t size, int32_t kind) {
  return cuda_remember(copy(to, from, size, kind, NULL, true));
}

HybCudaError hyb_cuda_memcpy_async(void *to, const void *from, int64_t size, int32_t kind, void *stream) {
  return cuda_remember(copy(to, from, size, kind, stream, false));
}

HybCudaError hyb_cuda_memset_async(void *address, int32_t value, int64_t size, void *stream) {
  if (size == 0) return CUDA_SUCCESS;
  if (size < 0 || address == NULL) return cuda_remember(CUDA_ERROR_INVALID_VALUE);
  if (!hyb_device_is_stand_in())
    return ON_GPU(cuMemsetD8Async(driver_address(address), (unsigned char)value, (size_t)size, stream));
  memset(address, value, (size_t)size);
  return CUDA_SUCCESS;
}

HybCudaError hyb_cuda_memset(void *address, int32_t value, int64_t size) {
  TRY(hyb_cuda_memset_async(address, value, size, NULL));
  return hyb_cuda_stream_synchronize(NULL);
}
