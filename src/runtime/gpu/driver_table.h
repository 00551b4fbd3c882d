/* driver_table.h: the part of the CUDA driver API that the runtime uses. It is declared here so that the runtime builds
 * without a toolkit; tests/runtime/driver_table_test.c holds every line against cuda.h. */
#ifndef RUNTIME_DRIVER_TABLE_H
#define RUNTIME_DRIVER_TABLE_H

#include <stddef.h>

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphNode_st *CUgraphNode;
typedef struct CUgraphExec_st *CUgraphExec;
typedef struct CUarray_st *CUarray;
typedef struct CUgraphicsResource_st *CUgraphicsResource;
typedef unsigned long long CUsurfObject;
typedef struct CUDA_ARRAY3D_DESCRIPTOR_st CUDA_ARRAY3D_DESCRIPTOR;
typedef struct CUDA_MEMCPY2D_st CUDA_MEMCPY2D;
typedef struct CUDA_RESOURCE_DESC_st CUDA_RESOURCE_DESC;
typedef struct CUDA_KERNEL_NODE_PARAMS_v2_st CUDA_KERNEL_NODE_PARAMS;

/* The layout of CUDA_KERNEL_NODE_PARAMS. */
typedef struct {
  CUfunction function;
  unsigned grid[3];
  unsigned block[3];
  unsigned shared_bytes;
  void **parameters;
  void *unused[3];
} DriverKernelNode;

/* The layout of CUDA_ARRAY3D_DESCRIPTOR. */
typedef struct {
  size_t width;
  size_t height;
  size_t depth;
  unsigned format;
  unsigned channel_count;
  unsigned flags;
} DriverArrayShape;

/* The layout of a CUDA_RESOURCE_DESC for an array; all but `array` is zero. */
typedef struct {
  unsigned type;
  CUarray array;
  unsigned reserved[31];
} DriverArrayResource;

/* The layout of CUDA_MEMCPY2D, and of each of its ends. */
typedef struct {
  size_t x, y;
  unsigned memory_type;
  void *host;
  CUdeviceptr device;
  CUarray array;
  size_t pitch;
} DriverRows;

typedef struct {
  DriverRows from, to;
  size_t row_size, rows;
} DriverCopy2D;

/* The name, the suffix of the exported symbol, and the parameters, with `unsigned` for enums. All return a CUresult. */
// clang-format off
#define DRIVER_FUNCTIONS(X) \
  X(cuInit, , unsigned) \
  X(cuDriverGetVersion, , int *) \
  X(cuGetErrorString, , unsigned, const char **) \
  X(cuDeviceGetCount, , int *) \
  X(cuDeviceGet, , CUdevice *, int) \
  X(cuDeviceGetName, , char *, int, CUdevice) \
  X(cuDeviceGetAttribute, , int *, unsigned, CUdevice) \
  X(cuDeviceTotalMem, _v2, size_t *, CUdevice) \
  X(cuDevicePrimaryCtxRetain, , CUcontext *, CUdevice) \
  X(cuCtxGetCurrent, , CUcontext *) \
  X(cuCtxSetCurrent, , CUcontext) \
  X(cuCtxSynchronize, , void) \
  X(cuCtxGetLimit, , size_t *, unsigned) \
  X(cuCtxSetLimit, , unsigned, size_t) \
  X(cuCtxSetCacheConfig, , unsigned) \
  X(cuModuleLoadData, , CUmodule *, const void *) \
  X(cuModuleUnload, , CUmodule) \
  X(cuModuleGetGlobal, _v2, CUdeviceptr *, size_t *, CUmodule, const char *) \
  X(cuModuleGetFunction, , CUfunction *, CUmodule, const char *) \
  X(cuFuncGetAttribute, , int *, unsigned, CUfunction) \
  X(cuFuncSetAttribute, , CUfunction, unsigned, int) \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, , int *, CUfunction, int, size_t) \
  X(cuLaunchKernel, , CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream, \
    void **, void **) \
  X(cuLaunchCooperativeKernel, , CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    CUstream, void **) \
  X(cuGraphCreate, , CUgraph *, unsigned) \
  X(cuGraphAddKernelNode, _v2, CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_KERNEL_NODE_PARAMS *) \
  X(cuGraphInstantiateWithFlags, , CUgraphExec *, CUgraph, unsigned long long) \
  X(cuGraphLaunch, , CUgraphExec, CUstream) \
  X(cuGraphExecDestroy, , CUgraphExec) \
  X(cuGraphDestroy, , CUgraph) \
  X(cuMemGetInfo, _v2, size_t *, size_t *) \
  X(cuMemAlloc, _v2, CUdeviceptr *, size_t) \
  X(cuMemFree, _v2, CUdeviceptr) \
  X(cuMemHostAlloc, , void **, size_t, unsigned) \
  X(cuMemFreeHost, , void *) \
  X(cuMemHostGetDevicePointer, _v2, CUdeviceptr *, void *, unsigned) \
  X(cuPointerGetAttributes, , unsigned, unsigned *, void **, CUdeviceptr) \
  X(cuMemcpyAsync, , CUdeviceptr, CUdeviceptr, size_t, CUstream) \
  X(cuMemcpyHtoDAsync, _v2, CUdeviceptr, const void *, size_t, CUstream) \
  X(cuMemcpyDtoHAsync, _v2, void *, CUdeviceptr, size_t, CUstream) \
  X(cuMemsetD8Async, , CUdeviceptr, unsigned char, size_t, CUstream) \
  X(cuMemsetD32Async, , CUdeviceptr, unsigned, size_t, CUstream) \
  X(cuMemcpy2DUnaligned, _v2, const CUDA_MEMCPY2D *) \
  X(cuStreamCreate, , CUstream *, unsigned) \
  X(cuStreamSynchronize, , CUstream) \
  X(cuStreamQuery, , CUstream) \
  X(cuStreamWaitEvent, , CUstream, CUevent, unsigned) \
  X(cuStreamDestroy, _v2, CUstream) \
  X(cuEventCreate, , CUevent *, unsigned) \
  X(cuEventRecord, , CUevent, CUstream) \
  X(cuEventSynchronize, , CUevent) \
  X(cuEventElapsedTime, , float *, CUevent, CUevent) \
  X(cuEventDestroy, _v2, CUevent) \
  X(cuArray3DCreate, _v2, CUarray *, const CUDA_ARRAY3D_DESCRIPTOR *) \
  X(cuArrayDestroy, , CUarray) \
  X(cuSurfObjectCreate, , CUsurfObject *, const CUDA_RESOURCE_DESC *) \
  X(cuSurfObjectDestroy, , CUsurfObject) \
  X(cuGraphicsUnregisterResource, , CUgraphicsResource) \
  X(cuGraphicsResourceSetMapFlags, _v2, CUgraphicsResource, unsigned) \
  X(cuGraphicsMapResources, , unsigned, CUgraphicsResource *, CUstream) \
  X(cuGraphicsUnmapResources, , unsigned, CUgraphicsResource *, CUstream) \
  X(cuGraphicsResourceGetMappedPointer, _v2, CUdeviceptr *, size_t *, CUgraphicsResource) \
  X(cuGraphicsSubResourceGetMappedArray, , CUarray *, CUgraphicsResource, unsigned, unsigned)

/* Those of cudaGL.h. A driver that lacks them still runs kernels, so they may be null. */
#define DRIVER_OPENGL_FUNCTIONS(X) \
  X(cuGLRegisterBufferObject, , unsigned) \
  X(cuGLUnregisterBufferObject, , unsigned) \
  X(cuGraphicsGLRegisterBuffer, , CUgraphicsResource *, unsigned, unsigned) \
  X(cuGraphicsGLRegisterImage, , CUgraphicsResource *, unsigned, unsigned, unsigned)
// clang-format on

#define DRIVER_CONSTANTS(X)                                                                                            \
  X(CUDA_SUCCESS, 0)                                                                                                   \
  X(CUDA_ERROR_INVALID_IMAGE, 200)                                                                                     \
  X(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803)                                                                            \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                                                  \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                                                  \
  X(CUDA_ERROR_INVALID_VALUE, 1)                                                                                       \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                                       \
  X(CUDA_ERROR_NO_DEVICE, 100)                                                                                         \
  X(CUDA_ERROR_INVALID_DEVICE, 101)                                                                                    \
  X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                                                                                 \
  X(CUDA_ERROR_INVALID_PTX, 218)                                                                                       \
  X(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                                                                           \
  X(CUDA_ERROR_INVALID_HANDLE, 400)                                                                                    \
  X(CUDA_ERROR_NOT_READY, 600)                                                                                         \
  X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                                                                    \
  X(CUDA_ERROR_NOT_SUPPORTED, 801)                                                                                     \
  X(CU_AD_FORMAT_UNSIGNED_INT8, 1)                                                                                     \
  X(CU_AD_FORMAT_UNSIGNED_INT16, 2)                                                                                    \
  X(CU_AD_FORMAT_UNSIGNED_INT32, 3)                                                                                    \
  X(CU_AD_FORMAT_SIGNED_INT8, 8)                                                                                       \
  X(CU_AD_FORMAT_SIGNED_INT16, 9)                                                                                      \
  X(CU_AD_FORMAT_SIGNED_INT32, 10)                                                                                     \
  X(CU_AD_FORMAT_HALF, 16)                                                                                             \
  X(CU_AD_FORMAT_FLOAT, 32)                                                                                            \
  X(CU_RESOURCE_TYPE_ARRAY, 0)                                                                                         \
  X(CU_LIMIT_STACK_SIZE, 0)                                                                                            \
  X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                                        \
  X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                                                            \
  X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                                                                             \
  X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                                                                \
  X(CU_MEMHOSTALLOC_PORTABLE, 1)                                                                                       \
  X(CU_MEMHOSTALLOC_DEVICEMAP, 2)                                                                                      \
  X(CU_MEMORYTYPE_HOST, 1)                                                                                             \
  X(CU_MEMORYTYPE_DEVICE, 2)                                                                                           \
  X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                                                                               \
  X(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 17)                                                                       \
  X(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 88)                                                                    \
  X(CU_STREAM_NON_BLOCKING, 1)                                                                                         \
  X(CU_EVENT_BLOCKING_SYNC, 1)                                                                                         \
  X(CU_EVENT_DISABLE_TIMING, 2)

/* The field of HybDeviceProperties, and the name and value of its CU_DEVICE_ATTRIBUTE. */
#define DRIVER_ATTRIBUTES(X)                                                                                           \
  X(major, COMPUTE_CAPABILITY_MAJOR, 75)                                                                               \
  X(minor, COMPUTE_CAPABILITY_MINOR, 76)                                                                               \
  X(multiprocessor_count, MULTIPROCESSOR_COUNT, 16)                                                                    \
  X(warp_size, WARP_SIZE, 10)                                                                                          \
  X(max_threads_per_block, MAX_THREADS_PER_BLOCK, 1)                                                                   \
  X(max_threads_per_multiprocessor, MAX_THREADS_PER_MULTIPROCESSOR, 39)                                                \
  X(max_block_size[0], MAX_BLOCK_DIM_X, 2)                                                                             \
  X(max_block_size[1], MAX_BLOCK_DIM_Y, 3)                                                                             \
  X(max_block_size[2], MAX_BLOCK_DIM_Z, 4)                                                                             \
  X(max_grid_size[0], MAX_GRID_DIM_X, 5)                                                                               \
  X(max_grid_size[1], MAX_GRID_DIM_Y, 6)                                                                               \
  X(max_grid_size[2], MAX_GRID_DIM_Z, 7)                                                                               \
  X(shared_memory_per_block, MAX_SHARED_MEMORY_PER_BLOCK, 8)                                                           \
  X(shared_memory_per_block_opt_in, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                                             \
  X(shared_memory_per_multiprocessor, MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81)                                        \
  X(total_constant_memory, TOTAL_CONSTANT_MEMORY, 9)                                                                   \
  X(registers_per_block, MAX_REGISTERS_PER_BLOCK, 12)                                                                  \
  X(registers_per_multiprocessor, MAX_REGISTERS_PER_MULTIPROCESSOR, 82)                                                \
  X(clock_rate, CLOCK_RATE, 13)                                                                                        \
  X(memory_clock_rate, MEMORY_CLOCK_RATE, 36)                                                                          \
  X(memory_bus_width, GLOBAL_MEMORY_BUS_WIDTH, 37)                                                                     \
  X(l2_cache_size, L2_CACHE_SIZE, 38)                                                                                  \
  X(async_engine_count, ASYNC_ENGINE_COUNT, 40)                                                                        \
  X(concurrent_kernels, CONCURRENT_KERNELS, 31)                                                                        \
  X(cooperative_launch, COOPERATIVE_LAUNCH, 95)                                                                        \
  X(integrated, INTEGRATED, 18)                                                                                        \
  X(unified_addressing, UNIFIED_ADDRESSING, 41)                                                                        \
  X(managed_memory, MANAGED_MEMORY, 83)                                                                                \
  X(can_map_host_memory, CAN_MAP_HOST_MEMORY, 19)                                                                      \
  X(ecc_enabled, ECC_ENABLED, 32)                                                                                      \
  X(pci_bus_id, PCI_BUS_ID, 33)                                                                                        \
  X(pci_device_id, PCI_DEVICE_ID, 34)

#endif
