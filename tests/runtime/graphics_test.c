/* graphics_test.c: OpenGL objects, arrays and surfaces, against the driver's double. */
#include "harness.h"

#include "gpu/driver.h"

#define assert_success(call) assert_int_equal(call, 0)

enum { TEXTURE_2D = 0x0DE1, SURFACE_LOAD_STORE = 4, NOT_MAPPED = 211 };

TEST(maps_a_buffer) {
  void *resource = NULL;
  void *address = NULL;
  int64_t size = 0;
  assert_int_equal(hyb_cuda_graphics_gl_register_buffer(&resource, 0, 0), CUDA_ERROR_INVALID_VALUE);
  assert_int_equal(hyb_cuda_get_last_error(), CUDA_ERROR_INVALID_VALUE);
  assert_success(hyb_cuda_gl_register_buffer_object(3));
  assert_success(hyb_cuda_graphics_gl_register_buffer(&resource, 3, 0));
  assert_success(hyb_cuda_graphics_resource_set_map_flags(resource, 2));
  assert_int_equal(hyb_cuda_graphics_map_resources(-1, &resource, NULL), CUDA_ERROR_INVALID_VALUE);
  assert_success(hyb_cuda_graphics_map_resources(1, &resource, NULL));
  assert_success(hyb_cuda_graphics_resource_get_mapped_pointer(&address, &size, resource));
  assert_non_null(address);
  assert_int_equal(size, 3072);
  assert_success(hyb_cuda_graphics_unmap_resources(1, &resource, NULL));
  assert_int_equal(hyb_cuda_graphics_resource_get_mapped_pointer(&address, &size, resource), NOT_MAPPED);
  assert_null(address);
  assert_success(hyb_cuda_graphics_unregister_resource(resource));
  assert_success(hyb_cuda_gl_unregister_buffer_object(3));
}

TEST(makes_a_surface_of_a_texture) {
  void *resource = NULL;
  void *array = NULL;
  uint64_t surface = 0;
  assert_success(hyb_cuda_graphics_gl_register_image(&resource, 1, TEXTURE_2D, SURFACE_LOAD_STORE));
  assert_success(hyb_cuda_graphics_map_resources(1, &resource, NULL));
  assert_success(hyb_cuda_graphics_sub_resource_get_mapped_array(&array, resource, 0, 0));
  assert_int_equal(hyb_cuda_create_surface_object(&surface, 2, array), CUDA_ERROR_INVALID_VALUE);
  assert_success(hyb_cuda_create_surface_object(&surface, 0, array));
  assert_success(hyb_cuda_destroy_surface_object(surface));
  assert_success(hyb_cuda_graphics_unmap_resources(1, &resource, NULL));
  assert_success(hyb_cuda_graphics_unregister_resource(resource));
}

TEST(translates_channel_formats) {
  void *array = NULL;
  assert_success(hyb_cuda_malloc_array(&array, &(HybChannelFormat){{16, 16, 0, 0}, 2}, 7, 5, 2));
  const DriverArrayShape *shape = array;
  assert_true(shape->width == 7 && shape->height == 5 && shape->depth == 0 && shape->flags == 2);
  assert_true(shape->format == CU_AD_FORMAT_HALF && shape->channel_count == 2);
  assert_success(hyb_cuda_free_array(array));
  const HybChannelFormat wrong[] = {{{8, 8, 8, 0}, 1}, {{8, 16, 0, 0}, 1}, {{8}, 2}, {{64}, 0}, {{8}, 3}};
  for (size_t i = 0; i < COUNT_OF(wrong); i++) assert_int_equal(hyb_cuda_malloc_array(&array, &wrong[i], 7, 5, 0), 20);
}

int run_graphics_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(maps_a_buffer),
      cmocka_unit_test(makes_a_surface_of_a_texture),
      cmocka_unit_test(translates_channel_formats),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
