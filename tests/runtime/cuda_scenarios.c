/* cuda_scenarios.c: the scenarios that call the hyb_cuda functions. */
#include "scenarios.h"

enum { TEXTURE_2D = 0x0DE1, SURFACE_LOAD_STORE = 4, ARRAY_SURFACE_LOAD_STORE = 2, BYTES = 1024 };

HybCudaError scenario_cuda_error;

/* What a failing call did not release stays here, and the next run tries again. */
static struct {
  void *device, *pinned, *stream, *start, *stop;
  void *buffer, *image, *array;
  uint64_t surface;
} held;

/* Keeps the first error, provided that the thread has it as its last one too. */
static bool succeeds(HybCudaError error) {
  if (error != 0 && scenario_cuda_error == 0) scenario_cuda_error = hyb_cuda_get_last_error() == error ? error : -1;
  return error == 0;
}

static void release(HybCudaError (*function)(void *), void **handle) {
  if (*handle != NULL && succeeds(function(*handle))) *handle = NULL;
}

static HybStatus run(void (*use)(bool *is_right), void (*release_all)(void), bool *is_right) {
  scenario_cuda_error = 0;
  release_all();
  use(is_right);
  release_all();
  return scenario_cuda_error == 0 ? HYB_OK : HYB_ERROR_DEVICE;
}

static void use_a_stream(bool *is_right) {
  int64_t free_bytes = 0;
  int64_t total_bytes = 0;
  float milliseconds = -1;
  uint8_t last = 0;
  *is_right =
      succeeds(hyb_cuda_set_device(0)) && succeeds(hyb_cuda_device_set_cache_config(1)) &&
      succeeds(hyb_cuda_mem_get_info(&free_bytes, &total_bytes)) && succeeds(hyb_cuda_malloc(&held.device, BYTES)) &&
      succeeds(hyb_cuda_malloc_host(&held.pinned, BYTES)) && succeeds(hyb_cuda_stream_create(&held.stream)) &&
      succeeds(hyb_cuda_event_create(&held.start)) && succeeds(hyb_cuda_event_create(&held.stop)) &&
      succeeds(hyb_cuda_event_record(held.start, held.stream)) && succeeds(hyb_cuda_memset(held.device, 7, BYTES)) &&
      succeeds(hyb_cuda_memcpy_async(held.pinned, held.device, BYTES, HYB_COPY_DEVICE_TO_HOST, held.stream)) &&
      succeeds(hyb_cuda_event_record(held.stop, held.stream)) && succeeds(hyb_cuda_event_synchronize(held.stop)) &&
      succeeds(hyb_cuda_event_elapsed_time(&milliseconds, held.start, held.stop)) &&
      succeeds(hyb_cuda_memcpy(&last, held.device, 1, HYB_COPY_DEVICE_TO_HOST)) &&
      succeeds(hyb_cuda_device_synchronize()) && ((uint8_t *)held.pinned)[BYTES - 1] == 7 && last == 7 &&
      milliseconds >= 0;
}

static void release_the_stream(void) {
  release(hyb_cuda_event_destroy, &held.start);
  release(hyb_cuda_event_destroy, &held.stop);
  release(hyb_cuda_stream_destroy, &held.stream);
  release(hyb_cuda_free_host, &held.pinned);
  release(hyb_cuda_free, &held.device);
}

HybStatus control_scenario(bool *is_right) {
  return run(use_a_stream, release_the_stream, is_right);
}

static void use_graphics(bool *is_right) {
  void *address = NULL;
  void *mapped = NULL;
  int64_t size = 0;
  *is_right =
      succeeds(hyb_cuda_gl_register_buffer_object(1)) && succeeds(hyb_cuda_gl_unregister_buffer_object(1)) &&
      succeeds(hyb_cuda_graphics_gl_register_buffer(&held.buffer, 1, 0)) &&
      succeeds(hyb_cuda_graphics_gl_register_image(&held.image, 1, TEXTURE_2D, SURFACE_LOAD_STORE)) &&
      succeeds(hyb_cuda_graphics_resource_set_map_flags(held.buffer, 2)) &&
      succeeds(hyb_cuda_graphics_map_resources(2, (void *[]){held.buffer, held.image}, NULL)) &&
      succeeds(hyb_cuda_graphics_resource_get_mapped_pointer(&address, &size, held.buffer)) &&
      succeeds(hyb_cuda_graphics_sub_resource_get_mapped_array(&mapped, held.image, 0, 0)) &&
      succeeds(hyb_cuda_graphics_unmap_resources(2, (void *[]){held.buffer, held.image}, NULL)) &&
      succeeds(hyb_cuda_malloc_array(&held.array, &(HybChannelFormat){{8}, 1}, 4, 4, ARRAY_SURFACE_LOAD_STORE)) &&
      succeeds(hyb_cuda_create_surface_object(&held.surface, 0, held.array)) && address != NULL && size == BYTES &&
      mapped != NULL;
}

static void release_graphics(void) {
  if (held.surface != 0 && succeeds(hyb_cuda_destroy_surface_object(held.surface))) held.surface = 0;
  release(hyb_cuda_free_array, &held.array);
  release(hyb_cuda_graphics_unregister_resource, &held.image);
  release(hyb_cuda_graphics_unregister_resource, &held.buffer);
}

HybStatus graphics_scenario(bool *is_right) {
  return run(use_graphics, release_graphics, is_right);
}
