/* driver_table_test.c: holds the runtime's own declarations of the CUDA driver against the toolkit's cuda.h.
 * Handle types are checked by being declared twice. */
#include "gpu/driver_table.h"

#include <cuda.h>
#include <stdio.h>
#include <string.h>

#define SAME_TYPE(name, suffix, ...)                                                                                   \
  _Static_assert(__builtin_types_compatible_p(__typeof__(&(name)), CUresult (*)(__VA_ARGS__)), #name);
DRIVER_FUNCTIONS(SAME_TYPE)

#define SAME_PLACE(ours, field, theirs, member)                                                                        \
  _Static_assert(offsetof(ours, field) == offsetof(theirs, member), #field)
SAME_PLACE(DriverArrayShape, height, CUDA_ARRAY3D_DESCRIPTOR, Height);
SAME_PLACE(DriverArrayShape, format, CUDA_ARRAY3D_DESCRIPTOR, Format);
SAME_PLACE(DriverArrayShape, channel_count, CUDA_ARRAY3D_DESCRIPTOR, NumChannels);
SAME_PLACE(DriverArrayShape, flags, CUDA_ARRAY3D_DESCRIPTOR, Flags);
SAME_PLACE(DriverArrayResource, array, CUDA_RESOURCE_DESC, res.array.hArray);
SAME_PLACE(DriverKernelNode, grid, CUDA_KERNEL_NODE_PARAMS, gridDimX);
SAME_PLACE(DriverKernelNode, block, CUDA_KERNEL_NODE_PARAMS, blockDimX);
SAME_PLACE(DriverKernelNode, shared_bytes, CUDA_KERNEL_NODE_PARAMS, sharedMemBytes);
SAME_PLACE(DriverKernelNode, parameters, CUDA_KERNEL_NODE_PARAMS, kernelParams);
SAME_PLACE(DriverCopy2D, from.host, CUDA_MEMCPY2D, srcHost);
SAME_PLACE(DriverCopy2D, to.memory_type, CUDA_MEMCPY2D, dstMemoryType);
SAME_PLACE(DriverCopy2D, to.device, CUDA_MEMCPY2D, dstDevice);
SAME_PLACE(DriverCopy2D, to.pitch, CUDA_MEMCPY2D, dstPitch);
SAME_PLACE(DriverCopy2D, rows, CUDA_MEMCPY2D, Height);
_Static_assert(sizeof(DriverKernelNode) == sizeof(CUDA_KERNEL_NODE_PARAMS), "CUDA_KERNEL_NODE_PARAMS");
_Static_assert(sizeof(DriverArrayResource) == sizeof(CUDA_RESOURCE_DESC), "CUDA_RESOURCE_DESC");

/* cudaGL.h needs OpenGL's own header. */
#if __has_include(<GL/gl.h>)
#include <cudaGL.h>
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
DRIVER_OPENGL_FUNCTIONS(SAME_TYPE)
#endif

#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name);
DRIVER_CONSTANTS(SAME_VALUE)

#define SAME_ATTRIBUTE(field, name, value) _Static_assert(CU_DEVICE_ATTRIBUTE_##name == (value), #name);
DRIVER_ATTRIBUTES(SAME_ATTRIBUTE)

/* cuda.h maps each name to its current symbol with a macro. */
#define TEXT(symbol) #symbol
#define SYMBOLS(name, suffix, ...) {#name #suffix, TEXT_OF(name)},
#define TEXT_OF(symbol) TEXT(symbol)

static const struct {
  const char *ours;
  const char *theirs;
} symbols[] = {DRIVER_FUNCTIONS(SYMBOLS)};

int main(void) {
  int failures = 0;
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
    /* Drivers before 12.8 lack the second version, and later ones keep the first, which has the same type. */
    if (strcmp(symbols[i].ours, "cuEventElapsedTime") == 0 || strcmp(symbols[i].ours, symbols[i].theirs) == 0) continue;
    printf("the runtime asks for %s, but cuda.h for %s\n", symbols[i].ours, symbols[i].theirs);
    failures++;
  }
  return failures != 0;
}
