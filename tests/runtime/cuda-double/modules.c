/* modules.c: the double's modules, kernels and launches. */
#include "double.h"
#include "image.h"
#include "manifest/reader.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct CUmod_st {
  CUcontext context;
  void *library;           /* null for a real fat binary */
  DecodedManifest decoded; /* of `library` */
  bool is_ptx;
  CUfunction functions;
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
  if (binary.magic != 0xBA55ED50) return CUDA_ERROR_INVALID_IMAGE;
  int64_t actual = double_architecture();
  FatEntry entry;
  for (uint64_t offset = 0; offset < binary.size; offset += entry.header_size + entry.size) {
    memcpy(&entry, image + binary.header_size + offset, sizeof entry);
    /* A Jetson has no binary compatibility with other cards. */
    bool is_akin = actual == 87 ? entry.architecture == actual : entry.architecture / 10 == actual / 10;
    if (entry.architecture > actual || (entry.kind != 1 && !is_akin)) continue;
    if (double_setting("CUDA_DOUBLE_VERSION", 13000) >= double_setting("CUDA_DOUBLE_TOOLKIT", 0)) return CUDA_SUCCESS;
    return entry.kind == 1 ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION : CUDA_ERROR_INVALID_IMAGE;
  }
  return CUDA_ERROR_NO_BINARY_FOR_GPU;
}

static void open_cpu_code(CUmodule module, const char *path) {
  module->library = dlopen(path, RTLD_NOW);
  const ManifestHeader *block = module->library != NULL ? dlsym(module->library, MANIFEST_SYMBOL) : NULL;
  if (block == NULL || manifest_read(block, block->size, &module->decoded) != NULL) abort();
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  DOUBLE_MAY_FAIL();
  if (!double_has_context()) return DOUBLE_ERROR_INVALID_CONTEXT;
  bool is_cpu_code = strncmp(image, CUDA_DOUBLE_IMAGE, strlen(CUDA_DOUBLE_IMAGE)) == 0;
  bool is_ptx = strncmp(image, ".version", strlen(".version")) == 0;
  if (is_ptx && double_setting("CUDA_DISABLE_PTX_JIT", 0) != 0) return CUDA_ERROR_NO_BINARY_FOR_GPU;
  CUresult result = is_cpu_code || is_ptx ? CUDA_SUCCESS : check_fat_binary(image);
  if (result != CUDA_SUCCESS) return result;
  *module = calloc(1, sizeof **module);
  if (*module == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  cuda_double_counts.objects++;
  (*module)->context = double_context();
  (*module)->is_ptx = is_ptx;
  if (is_cpu_code) open_cpu_code(*module, (const char *)image + strlen(CUDA_DOUBLE_IMAGE));
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  DOUBLE_MAY_REFUSE_RELEASE(0);
  cuda_double_counts.objects--;
  manifest_release(&module->decoded);
  free(module);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  DOUBLE_MAY_FAIL();
  if (module->library == NULL && !module->is_ptx) return CUDA_ERROR_NOT_SUPPORTED;
  *function = malloc(sizeof **function);
  if (*function == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  **function = (struct CUfunc_st){
      .next = module->functions, .context = module->context, .most_shared_bytes = 49152, .compares = module->is_ptx};
  module->functions = *function;
  if (module->is_ptx) return CUDA_SUCCESS;
  (*function)->kernel = (HybCpuKernel)dlsym(module->library, name);
  const HybManifest *manifest = &module->decoded.manifest;
  for (int32_t i = 0; i < manifest->entry_point_count; i++)
    if (strcmp(manifest->entry_points[i].symbol, name) == 0)
      (*function)->arguments_size = (size_t)manifest->entry_points[i].arguments_size;
  return CUDA_SUCCESS;
}

/* The variable is the satellite's constant memory, which ends with its last array. */
CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size, CUmodule module, const char *name) {
  DOUBLE_MAY_FAIL();
  void *variable = module->library != NULL ? dlsym(module->library, name) : NULL;
  if (variable == NULL) return CUDA_ERROR_NOT_SUPPORTED;
  const HybManifest *manifest = &module->decoded.manifest;
  const HybConstantArray *last = &manifest->constant_arrays[manifest->constant_array_count - 1];
  *address = driver_address(variable);
  *size = (size_t)last->offset + (size_t)last->size;
  return double_adopt(variable, *size);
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

CUresult double_launch(const DriverKernelNode *kernel, CUstream stream) {
  CUfunction function = kernel->function;
  if (double_context() != function->context) return DOUBLE_ERROR_INVALID_CONTEXT;
  if (function->compares) return double_compare(kernel, stream);
  for (size_t i = 0; i < function->arguments_size / sizeof(void *); i++)
    if (double_is_foreign(((void **)kernel->parameters[1])[i])) return DOUBLE_ERROR_ILLEGAL_ADDRESS;
  if (kernel->shared_bytes > (unsigned)function->most_shared_bytes) return CUDA_ERROR_INVALID_VALUE;
  const unsigned *grid = kernel->grid;
  if (grid[0] == 0 || grid[0] > INT32_MAX || grid[1] == 0 || grid[1] > 65535) return CUDA_ERROR_INVALID_VALUE;
  HybContext context = *(const HybContext *)kernel->parameters[0];
  memcpy(context.grid, grid, sizeof context.grid);
  memcpy(context.block, kernel->block, sizeof context.block);
  context.shared_bytes = (int32_t)kernel->shared_bytes;
  cuda_double_counts.launches++;
  for (int axis = 0; axis < 3; axis++) {
    cuda_double_counts.grid[axis] = context.grid[axis];
    cuda_double_counts.block[axis] = context.block[axis];
  }
  double_flush(stream);
  function->kernel(&context, kernel->parameters[1]);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **parameters,
                        void **extra) {
  DOUBLE_MAY_FAIL();
  DriverKernelNode kernel = {function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, parameters,
                             {0}};
  return extra == NULL ? double_launch(&kernel, stream) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                   CUstream stream, void **parameters) {
  DOUBLE_MAY_FAIL();
  DriverKernelNode kernel = {function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, parameters,
                             {0}};
  return double_launch(&kernel, stream);
}
