/* devices.c: the double's devices and contexts. */
#include "double.h"

#include <stdio.h>
#include <stdlib.h>

struct CUctx_st {
  _Atomic size_t stack_bytes;
};

static struct CUctx_st contexts[8];
static _Thread_local CUcontext current;

int64_t double_setting(const char *name, int64_t otherwise) {
  const char *text = getenv(name);
  return text != NULL ? strtoll(text, NULL, 10) : otherwise;
}

int64_t double_architecture(void) {
  return double_setting("CUDA_DOUBLE_ARCHITECTURE", 90);
}

int64_t double_memory_bytes(void) {
  return double_setting("CUDA_DOUBLE_MEMORY_BYTES", INT64_C(1) << 30);
}

bool double_has_context(void) {
  return current != NULL;
}

CUcontext double_context(void) {
  return current;
}

CUresult cuInit(unsigned flags) {
  DOUBLE_MAY_FAIL();
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  return double_setting("CUDA_DOUBLE_DEVICES", 1) > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int *version) {
  DOUBLE_MAY_FAIL();
  *version = (int)double_setting("CUDA_DOUBLE_VERSION", 13000);
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(unsigned error, const char **text) {
  DOUBLE_MAY_FAIL();
  *text = error == CUDA_ERROR_NOT_SUPPORTED ? "the double cannot run GPU code" : "an error of the double";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  DOUBLE_MAY_FAIL();
  *count = (int)double_setting("CUDA_DOUBLE_DEVICES", 1);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  DOUBLE_MAY_FAIL();
  *device = ordinal;
  return ordinal < (int)(sizeof contexts / sizeof *contexts) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  DOUBLE_MAY_FAIL();
  (void)snprintf(name, (size_t)size, "Double %d", device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, unsigned attribute, CUdevice device) {
  DOUBLE_MAY_FAIL();
  const HybDeviceProperties properties = {.major = (int32_t)(double_architecture() / 10),
                                          .minor = (int32_t)(double_architecture() % 10),
                                          .multiprocessor_count = 2,
                                          .warp_size = 32,
                                          .max_threads_per_block = 1024,
                                          .max_threads_per_multiprocessor = 2048,
                                          .max_block_size = {1024, 1024, 64},
                                          .max_grid_size = {INT32_MAX, 65535, 65535},
                                          .shared_memory_per_block = 49152,
                                          .shared_memory_per_block_opt_in = 101376,
                                          .pci_bus_id = device};
#define ANSWER(field, name, number)                                                                                    \
  case number: *value = properties.field; return CUDA_SUCCESS;
  switch (attribute) {
    DRIVER_ATTRIBUTES(ANSWER)
  case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS: *value = 0; return CUDA_SUCCESS;
  case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT: *value = device == DOUBLE_DISPLAY_GPU; return CUDA_SUCCESS;
  default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
  DOUBLE_MAY_FAIL();
  (void)device;
  *bytes = (size_t)double_memory_bytes();
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  DOUBLE_MAY_FAIL();
  *context = &contexts[device];
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  DOUBLE_MAY_FAIL();
  *context = current;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  DOUBLE_MAY_FAIL();
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *value, unsigned limit) {
  DOUBLE_MAY_FAIL();
  *value = current->stack_bytes;
  return limit == CU_LIMIT_STACK_SIZE ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuCtxSetLimit(unsigned limit, size_t value) {
  DOUBLE_MAY_FAIL();
  current->stack_bytes = value;
  return limit == CU_LIMIT_STACK_SIZE ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuCtxSetCacheConfig(unsigned preference) {
  DOUBLE_MAY_FAIL();
  return preference <= 3 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
