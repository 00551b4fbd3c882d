/* graphics.c: the double's OpenGL objects, arrays and surfaces. An array is its own description. */
#include "double.h"

#include <stdlib.h>

enum { TEXTURE_2D = 0x0DE1, SURFACE_LOAD_STORE = 4, ARRAY_SURFACE_LOAD_STORE = 2 };
enum { ALREADY_MAPPED = 208, NOT_MAPPED = 211, NOT_MAPPED_AS_ARRAY = 212, NOT_MAPPED_AS_POINTER = 213 };

struct CUgraphicsResource_st {
  bool is_image;
  bool is_mapped;
  DriverArrayShape array;
  uint8_t bytes[];
};

static CUresult register_object(CUgraphicsResource *resource, unsigned number, bool is_image, unsigned flags) {
  if (!double_has_context()) return DOUBLE_ERROR_INVALID_CONTEXT;
  if (number == 0) return CUDA_ERROR_INVALID_VALUE;
  size_t size = (size_t)number * 1024;
  *resource = calloc(1, sizeof **resource + size);
  if (*resource == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  cuda_double_counts.objects++;
  (*resource)->is_image = is_image;
  (*resource)->array.width = size;
  (*resource)->array.flags = (flags & SURFACE_LOAD_STORE) != 0 ? ARRAY_SURFACE_LOAD_STORE : 0;
  return CUDA_SUCCESS;
}

CUresult cuGLRegisterBufferObject(unsigned buffer) {
  DOUBLE_MAY_FAIL();
  return buffer != 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGLUnregisterBufferObject(unsigned buffer) {
  DOUBLE_MAY_FAIL();
  return buffer != 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource *resource, unsigned buffer, unsigned flags) {
  DOUBLE_MAY_FAIL();
  return register_object(resource, buffer, false, flags);
}

CUresult cuGraphicsGLRegisterImage(CUgraphicsResource *resource, unsigned image, unsigned target, unsigned flags) {
  DOUBLE_MAY_FAIL();
  return target == TEXTURE_2D ? register_object(resource, image, true, flags) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphicsUnregisterResource(CUgraphicsResource resource) {
  DOUBLE_MAY_REFUSE_RELEASE(0);
  cuda_double_counts.objects--;
  free(resource);
  return CUDA_SUCCESS;
}

CUresult cuGraphicsResourceSetMapFlags_v2(CUgraphicsResource resource, unsigned flags) {
  DOUBLE_MAY_FAIL();
  if (resource->is_mapped) return ALREADY_MAPPED;
  return flags <= 2 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult set_mapped(unsigned count, CUgraphicsResource *resources, CUstream stream, bool is_mapped) {
  double_flush(stream);
  for (unsigned i = 0; i < count; i++) {
    if (resources[i]->is_mapped == is_mapped) return is_mapped ? ALREADY_MAPPED : NOT_MAPPED;
    resources[i]->is_mapped = is_mapped;
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphicsMapResources(unsigned count, CUgraphicsResource *resources, CUstream stream) {
  DOUBLE_MAY_FAIL();
  return set_mapped(count, resources, stream, true);
}

CUresult cuGraphicsUnmapResources(unsigned count, CUgraphicsResource *resources, CUstream stream) {
  DOUBLE_MAY_FAIL();
  return set_mapped(count, resources, stream, false);
}

CUresult cuGraphicsResourceGetMappedPointer_v2(CUdeviceptr *address, size_t *size, CUgraphicsResource resource) {
  DOUBLE_MAY_FAIL();
  if (!resource->is_mapped) return NOT_MAPPED;
  if (resource->is_image) return NOT_MAPPED_AS_POINTER;
  *address = driver_address(resource->bytes);
  *size = resource->array.width;
  return CUDA_SUCCESS;
}

CUresult cuGraphicsSubResourceGetMappedArray(CUarray *array, CUgraphicsResource resource, unsigned index,
                                             unsigned level) {
  DOUBLE_MAY_FAIL();
  if (!resource->is_mapped) return NOT_MAPPED;
  if (!resource->is_image) return NOT_MAPPED_AS_ARRAY;
  *array = (void *)&resource->array;
  return index == 0 && level == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuArray3DCreate_v2(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *descriptor) {
  DOUBLE_MAY_FAIL();
  DriverArrayShape *shape = malloc(sizeof *shape);
  if (shape == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  *shape = *(const DriverArrayShape *)(const void *)descriptor;
  cuda_double_counts.objects++;
  *array = (void *)shape;
  return CUDA_SUCCESS;
}

CUresult cuArrayDestroy(CUarray array) {
  DOUBLE_MAY_REFUSE_RELEASE(0);
  cuda_double_counts.objects--;
  free(array);
  return CUDA_SUCCESS;
}

CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *description) {
  DOUBLE_MAY_FAIL();
  const DriverArrayResource *resource = (const void *)description;
  const DriverArrayShape *shape = (const void *)resource->array;
  if (shape == NULL || (shape->flags & ARRAY_SURFACE_LOAD_STORE) == 0) return CUDA_ERROR_INVALID_VALUE;
  cuda_double_counts.objects++;
  *surface = driver_address(shape);
  return CUDA_SUCCESS;
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
  DOUBLE_MAY_REFUSE_RELEASE(0);
  cuda_double_counts.objects--;
  return surface != 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
