/* devices.c: the double's devices, contexts, modules and launches. */
#include "double.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CudaDoubleCounts cuda_double_counts;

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
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  return double_setting("CUDA_DOUBLE_DEVICES", 1) > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuGetErrorString(unsigned error, const char **text) {
  *text = error == CUDA_ERROR_NOT_SUPPORTED ? "the double cannot run GPU code" : "an error of the double";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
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
  return preference <= 3 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

struct CUmod_st {
  CUcontext context;
  void *library; /* null for a real fat binary */
};

/* The layout of what nvcc -fatbin writes: a header, then each piece of code behind a header of its own. */
typedef struct {
  uint32_t magic;
  uint16_t version;
  uint16_t header_size;
  uint64_t size;
} FatBinary;

typedef struct {
  uint16_t kind; /* 1 for PTX, 2 for machine code */
  uint16_t version;
  uint32_t header_size;
  uint64_t size;
  uint32_t unknown[3];
  uint32_t architecture;
} FatEntry;

static CUresult check_fat_binary(const uint8_t *image) {
  FatBinary binary;
  memcpy(&binary, image, sizeof binary);
  if (binary.magic != 0xBA55ED50) return DOUBLE_ERROR_INVALID_IMAGE;
  int64_t actual = double_architecture();
  FatEntry entry;
  for (uint64_t offset = 0; offset < binary.size; offset += entry.header_size + entry.size) {
    memcpy(&entry, image + binary.header_size + offset, sizeof entry);
    if (entry.architecture <= actual && (entry.kind == 1 || entry.architecture / 10 == actual / 10))
      return CUDA_SUCCESS;
  }
  return CUDA_ERROR_NO_BINARY_FOR_GPU;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  DOUBLE_MAY_FAIL();
  if (current == NULL) return DOUBLE_ERROR_INVALID_CONTEXT;
  Dl_info owner;
  bool is_cpu_code = strcmp(image, CUDA_DOUBLE_IMAGE) == 0 && dladdr(image, &owner) != 0;
  CUresult result = is_cpu_code ? CUDA_SUCCESS : check_fat_binary(image);
  if (result != CUDA_SUCCESS) return result;
  *module = malloc(sizeof **module);
  if (*module == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  cuda_double_counts.objects++;
  (*module)->context = current;
  (*module)->library = is_cpu_code ? dlopen(owner.dli_fname, RTLD_NOW) : NULL;
  void **disguised = is_cpu_code ? (void **)dlsym((*module)->library, "cuda_double_code") : NULL;
  if (disguised != NULL) (*module)->library = *disguised;
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  cuda_double_counts.objects--;
  free(module);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  DOUBLE_MAY_FAIL();
  if (module->library == NULL) return CUDA_ERROR_NOT_SUPPORTED;
  *function = malloc(sizeof **function);
  if (*function == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  **function = (struct CUfunc_st){(HybCpuKernel)dlsym(module->library, name), module->context, 49152, 0};
  const HybManifest *manifest = dlsym(module->library, "hybridizer_manifest");
  for (int32_t i = 0; i < manifest->entry_point_count; i++)
    if (strcmp(manifest->entry_points[i].symbol, name) == 0)
      (*function)->arguments_size = (size_t)manifest->entry_points[i].arguments_size;
  return CUDA_SUCCESS;
}

/* CPU code has no constant memory. */
CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size, CUmodule module, const char *name) {
  (void)module;
  (void)name;
  *address = 0;
  *size = 0;
  return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuFuncGetAttribute(int *value, unsigned attribute, CUfunction function) {
  DOUBLE_MAY_FAIL();
  *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
  return function->kernel != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuFuncSetAttribute(CUfunction function, unsigned attribute, int value) {
  DOUBLE_MAY_FAIL();
  function->most_shared_bytes = value;
  return attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads, size_t shared) {
  DOUBLE_MAY_FAIL();
  *blocks = shared <= (size_t)function->most_shared_bytes ? 2048 / threads : 0;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **parameters,
                        void **extra) {
  DOUBLE_MAY_FAIL();
  if (current != function->context) return DOUBLE_ERROR_INVALID_CONTEXT;
  for (size_t i = 0; i < function->arguments_size / sizeof(void *); i++)
    if (double_is_foreign(((void **)parameters[1])[i])) return DOUBLE_ERROR_ILLEGAL_ADDRESS;
  if (extra != NULL || shared_bytes > (unsigned)function->most_shared_bytes) return CUDA_ERROR_INVALID_VALUE;
  HybContext context = *(const HybContext *)parameters[0];
  const unsigned grid[] = {grid_x, grid_y, grid_z};
  const unsigned block[] = {block_x, block_y, block_z};
  memcpy(context.grid, grid, sizeof grid);
  memcpy(context.block, block, sizeof block);
  context.shared_bytes = (int32_t)shared_bytes;
  if (grid_x == 0 || grid_x > INT32_MAX || grid_y == 0 || grid_y > 65535) return CUDA_ERROR_INVALID_VALUE;
  cuda_double_counts.launches++;
  for (int axis = 0; axis < 3; axis++) {
    cuda_double_counts.grid[axis] = context.grid[axis];
    cuda_double_counts.block[axis] = context.block[axis];
  }
  double_flush(stream);
  function->kernel(&context, parameters[1]);
  return CUDA_SUCCESS;
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                   CUstream stream, void **parameters) {
  return cuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream, parameters,
                        NULL);
}
