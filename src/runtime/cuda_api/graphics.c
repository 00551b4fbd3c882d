/* graphics.c: the hyb_cuda functions for OpenGL objects, arrays and surfaces. */
#include "cuda_api/errors.h"

/* As CREATE_ON_GPU, for what the stand-in cannot do and a driver may lack. */
#define IF_SUPPORTED(function, ...)                                                                                    \
  (hyb_device_is_stand_in() || driver.function == NULL ? cuda_remember(CUDA_ERROR_NOT_SUPPORTED)                       \
                                                       : CREATE_ON_GPU(function(__VA_ARGS__)))

HybCudaError hyb_cuda_gl_register_buffer_object(uint32_t buffer) {
  return IF_SUPPORTED(cuGLRegisterBufferObject, buffer);
}

HybCudaError hyb_cuda_gl_unregister_buffer_object(uint32_t buffer) {
  return IF_SUPPORTED(cuGLUnregisterBufferObject, buffer);
}

HybCudaError hyb_cuda_graphics_gl_register_buffer(void **resource, uint32_t buffer, uint32_t flags) {
  CUgraphicsResource registered = NULL;
  HybCudaError error = IF_SUPPORTED(cuGraphicsGLRegisterBuffer, &registered, buffer, flags);
  *resource = registered;
  return error;
}

HybCudaError hyb_cuda_graphics_gl_register_image(void **resource, uint32_t image, uint32_t target, uint32_t flags) {
  CUgraphicsResource registered = NULL;
  HybCudaError error = IF_SUPPORTED(cuGraphicsGLRegisterImage, &registered, image, target, flags);
  *resource = registered;
  return error;
}

HybCudaError hyb_cuda_graphics_unregister_resource(void *resource) {
  return IF_SUPPORTED(cuGraphicsUnregisterResource, resource);
}

HybCudaError hyb_cuda_graphics_resource_set_map_flags(void *resource, uint32_t flags) {
  return IF_SUPPORTED(cuGraphicsResourceSetMapFlags, resource, flags);
}

HybCudaError hyb_cuda_graphics_map_resources(int32_t count, void **resources, void *stream) {
  if (count < 1 || resources == NULL) return cuda_remember(CUDA_ERROR_INVALID_VALUE);
  return IF_SUPPORTED(cuGraphicsMapResources, (unsigned)count, (CUgraphicsResource *)resources, stream);
}

HybCudaError hyb_cuda_graphics_unmap_resources(int32_t count, void **resources, void *stream) {
  if (count < 1 || resources == NULL) return cuda_remember(CUDA_ERROR_INVALID_VALUE);
  return IF_SUPPORTED(cuGraphicsUnmapResources, (unsigned)count, (CUgraphicsResource *)resources, stream);
}

HybCudaError hyb_cuda_graphics_resource_get_mapped_pointer(void **address, int64_t *size, void *resource) {
  CUdeviceptr mapped = 0;
  size_t bytes = 0;
  HybCudaError error = IF_SUPPORTED(cuGraphicsResourceGetMappedPointer, &mapped, &bytes, resource);
  *address = driver_pointer(mapped);
  *size = (int64_t)bytes;
  return error;
}

HybCudaError hyb_cuda_graphics_sub_resource_get_mapped_array(void **array, void *resource, uint32_t index,
                                                             uint32_t level) {
  CUarray mapped = NULL;
  HybCudaError error = IF_SUPPORTED(cuGraphicsSubResourceGetMappedArray, &mapped, resource, index, level);
  *array = mapped;
  return error;
}

/* An array has 1, 2 or 4 channels, all alike. */
static bool describe_channels(const HybChannelFormat *format, DriverArrayShape *shape) {
  static const unsigned formats[][3] = {
      {CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16, CU_AD_FORMAT_SIGNED_INT32},
      {CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_UNSIGNED_INT32},
      {0, CU_AD_FORMAT_HALF, CU_AD_FORMAT_FLOAT}};
  int32_t bits = format->bits[0];
  if (format->kind < 0 || format->kind > 2 || (bits != 8 && bits != 16 && bits != 32)) return false;
  shape->format = formats[format->kind][bits / 16];
  shape->channel_count = format->bits[1] == 0 ? 1 : format->bits[2] == 0 ? 2 : 4;
  for (unsigned channel = 1; channel < 4; channel++)
    if (format->bits[channel] != (channel < shape->channel_count ? bits : 0)) return false;
  return shape->format != 0;
}

HybCudaError hyb_cuda_malloc_array(void **array, const HybChannelFormat *format, int64_t width, int64_t height,
                                   uint32_t flags) {
  CUarray created = NULL;
  DriverArrayShape shape = {.width = (size_t)width, .height = (size_t)height, .flags = flags};
  HybCudaError error = describe_channels(format, &shape) ? IF_SUPPORTED(cuArray3DCreate, &created, (void *)&shape)
                                                         : cuda_remember(CUDA_ERROR_CHANNEL_FORMAT);
  *array = created;
  return error;
}

HybCudaError hyb_cuda_free_array(void *array) {
  return array == NULL ? CUDA_SUCCESS : IF_SUPPORTED(cuArrayDestroy, array);
}

HybCudaError hyb_cuda_create_surface_object(uint64_t *surface, int32_t resource_type, void *array) {
  CUsurfObject created = 0;
  DriverArrayResource resource = {.type = CU_RESOURCE_TYPE_ARRAY, .array = array};
  HybCudaError error = resource_type == CU_RESOURCE_TYPE_ARRAY
                           ? IF_SUPPORTED(cuSurfObjectCreate, &created, (void *)&resource)
                           : cuda_remember(CUDA_ERROR_INVALID_VALUE);
  *surface = created;
  return error;
}

HybCudaError hyb_cuda_destroy_surface_object(uint64_t surface) {
  return IF_SUPPORTED(cuSurfObjectDestroy, surface);
}
