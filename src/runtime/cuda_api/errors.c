#include "cuda_api/errors.h"

static _Thread_local HybCudaError last_error;

HybCudaError cuda_remember(CUresult result) {
  if (result != CUDA_SUCCESS) last_error = (HybCudaError)result;
  return (HybCudaError)result;
}

bool cuda_enter(void) {
  Device *device = NULL;
  return cuda_remember(device_open(&device)) == CUDA_SUCCESS;
}

HybCudaError hyb_cuda_peek_at_last_error(void) {
  return last_error;
}

HybCudaError hyb_cuda_set_last_error(HybCudaError error) {
  last_error = error;
  return error;
}

HybCudaError hyb_cuda_get_last_error(void) {
  HybCudaError error = last_error;
  last_error = CUDA_SUCCESS;
  return error;
}

/* Those that can arise without a driver to describe them. */
const char *hyb_cuda_get_error_string(HybCudaError error) {
  switch (error) {
  case CUDA_SUCCESS: return "no error";
  case CUDA_ERROR_INVALID_VALUE: return "invalid argument";
  case CUDA_ERROR_OUT_OF_MEMORY: return "out of memory";
  case CUDA_ERROR_COPY_DIRECTION: return "invalid direction of a copy";
  case CUDA_ERROR_NO_DEVICE: return "no CUDA device";
  case CUDA_ERROR_INVALID_DEVICE: return "invalid device ordinal";
  case CUDA_ERROR_INVALID_HANDLE: return "invalid resource handle";
  case CUDA_ERROR_CHANNEL_FORMAT: return "invalid channel format";
  case CUDA_ERROR_NOT_SUPPORTED: return "operation not supported";
  default: break;
  }
  const char *text = NULL;
  bool known = !hyb_device_is_stand_in() && driver.cuGetErrorString((CUresult)error, &text) == CUDA_SUCCESS;
  return known ? text : "unknown error";
}
