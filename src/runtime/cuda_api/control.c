/* control.c: the hyb_cuda functions for devices, streams and events. */
#include "cuda_api/errors.h"

#include <stdlib.h>

HybCudaError hyb_cuda_get_device_count(int32_t *count) {
  *count = device_count();
  return CUDA_SUCCESS;
}

HybCudaError hyb_cuda_get_device(int32_t *ordinal) {
  *ordinal = device_chosen();
  return CUDA_SUCCESS;
}

static bool is_device(int32_t ordinal) {
  return ordinal >= 0 && ordinal < device_count();
}

HybCudaError hyb_cuda_set_device(int32_t ordinal) {
  if (!is_device(ordinal)) return cuda_remember(CUDA_ERROR_INVALID_DEVICE);
  device_choose(ordinal);
  return hyb_device_is_stand_in() || cuda_enter() ? CUDA_SUCCESS : hyb_cuda_peek_at_last_error();
}

HybCudaError hyb_cuda_get_device_properties(HybDeviceProperties *properties, int32_t ordinal) {
  return cuda_remember(is_device(ordinal) ? device_describe(ordinal, properties) : CUDA_ERROR_INVALID_DEVICE);
}

HybCudaError hyb_cuda_device_synchronize(void) {
  return hyb_device_is_stand_in() ? CUDA_SUCCESS : ON_GPU(cuCtxSynchronize());
}

HybCudaError hyb_cuda_device_set_cache_config(int32_t preference) {
  if (preference < 0 || preference > 3) return cuda_remember(CUDA_ERROR_INVALID_VALUE);
  return hyb_device_is_stand_in() ? CUDA_SUCCESS : ON_GPU(cuCtxSetCacheConfig((unsigned)preference));
}

/* On the stand-in a stream is only an identity, and an event is the time when it was recorded. */
typedef struct {
  bool recorded;
  double milliseconds;
} StandInHandle;

static HybCudaError create_stand_in(void **handle) {
  *handle = calloc(1, sizeof(StandInHandle));
  return cuda_remember(*handle != NULL ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY);
}

static HybCudaError destroy_stand_in(void *handle) {
  free(handle);
  return CUDA_SUCCESS;
}

HybCudaError hyb_cuda_stream_create(void **stream) {
  if (hyb_device_is_stand_in()) return create_stand_in(stream);
  CUstream created = NULL;
  HybCudaError error = CREATE_ON_GPU(cuStreamCreate(&created, 0));
  *stream = created;
  return error;
}

HybCudaError hyb_cuda_stream_synchronize(void *stream) {
  return hyb_device_is_stand_in() ? CUDA_SUCCESS : ON_GPU(cuStreamSynchronize(stream));
}

HybCudaError hyb_cuda_stream_destroy(void *stream) {
  if (stream == NULL) return cuda_remember(CUDA_ERROR_INVALID_HANDLE);
  return hyb_device_is_stand_in() ? destroy_stand_in(stream) : ON_GPU(cuStreamDestroy(stream));
}

HybCudaError hyb_cuda_event_create(void **event) {
  if (hyb_device_is_stand_in()) return create_stand_in(event);
  CUevent created = NULL;
  HybCudaError error = CREATE_ON_GPU(cuEventCreate(&created, 0));
  *event = created;
  return error;
}

HybCudaError hyb_cuda_event_record(void *event, void *stream) {
  if (event == NULL) return cuda_remember(CUDA_ERROR_INVALID_HANDLE);
  if (!hyb_device_is_stand_in()) return ON_GPU(cuEventRecord(event, stream));
  *(StandInHandle *)event = (StandInHandle){true, system_milliseconds()};
  return CUDA_SUCCESS;
}

HybCudaError hyb_cuda_event_synchronize(void *event) {
  if (event == NULL) return cuda_remember(CUDA_ERROR_INVALID_HANDLE);
  return hyb_device_is_stand_in() ? CUDA_SUCCESS : ON_GPU(cuEventSynchronize(event));
}

HybCudaError hyb_cuda_event_elapsed_time(float *milliseconds, void *start, void *stop) {
  if (start == NULL || stop == NULL) return cuda_remember(CUDA_ERROR_INVALID_HANDLE);
  if (!hyb_device_is_stand_in()) return ON_GPU(cuEventElapsedTime(milliseconds, start, stop));
  const StandInHandle *first = start;
  const StandInHandle *last = stop;
  if (!first->recorded || !last->recorded) return cuda_remember(CUDA_ERROR_INVALID_HANDLE);
  *milliseconds = (float)(last->milliseconds - first->milliseconds);
  return CUDA_SUCCESS;
}

HybCudaError hyb_cuda_event_destroy(void *event) {
  if (event == NULL) return cuda_remember(CUDA_ERROR_INVALID_HANDLE);
  return hyb_device_is_stand_in() ? destroy_stand_in(event) : ON_GPU(cuEventDestroy(event));
}
