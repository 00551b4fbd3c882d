/* device_test.c: the hyb_cuda functions, which behave alike on a GPU and on the stand-in. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

#define assert_success(call) assert_int_equal(call, 0)

TEST(describes_the_device) {
  int32_t count = 0;
  HybDeviceProperties properties;
  assert_int_equal(hyb_device_is_stand_in(), !satellite_is_cuda());
  assert_success(hyb_cuda_get_device_count(&count));
  assert_success(hyb_cuda_set_device(0));
  assert_success(hyb_cuda_get_device_properties(&properties, 0));
  assert_true(count >= 1 && properties.multiprocessor_count >= 1 && properties.name[0] != '\0');
  assert_int_equal(properties.warp_size, 32);
  assert_int_equal(properties.max_block_size[2], 64);
  int64_t free_bytes = 0;
  int64_t total_bytes = 0;
  assert_success(hyb_cuda_mem_get_info(&free_bytes, &total_bytes));
  assert_in_range(free_bytes, 1, total_bytes);
  assert_success(hyb_cuda_device_set_cache_config(1));
}

TEST(remembers_the_last_error) {
  void *memory = NULL;
  assert_int_equal(hyb_cuda_set_device(1000), 101);
  assert_success(hyb_cuda_device_synchronize());
  assert_int_equal(hyb_cuda_peek_at_last_error(), 101);
  assert_int_equal(hyb_cuda_get_last_error(), 101);
  assert_success(hyb_cuda_get_last_error());
  assert_string_equal(hyb_cuda_get_error_string(101), "invalid device ordinal");
  assert_non_null(hyb_cuda_get_error_string(-12345));
  assert_int_equal(hyb_cuda_memcpy(&memory, &memory, 1, 9), 21);
  assert_int_equal(hyb_cuda_malloc(&memory, INT64_C(1) << 55), 2);
  assert_null(memory);
  assert_int_equal(hyb_cuda_get_last_error(), 2);
}

static void assert_round_trip(int64_t size) {
  uint8_t *sent = new_array((size_t)size, 1);
  uint8_t *received = new_array((size_t)size, 1);
  for (int64_t i = 0; i < size; i++) sent[i] = (uint8_t)(i % 251);
  void *first = NULL;
  void *second = NULL;
  assert_success(hyb_cuda_malloc(&first, size));
  assert_success(hyb_cuda_malloc(&second, size));
  assert_success(hyb_cuda_memcpy(first, sent, size, HYB_COPY_HOST_TO_DEVICE));
  assert_success(hyb_cuda_memcpy(second, first, size, HYB_COPY_DEVICE_TO_DEVICE));
  assert_success(hyb_cuda_memset_async(second, 0xFF, 3, NULL));
  assert_success(hyb_cuda_memcpy(received, second, size, HYB_COPY_DEVICE_TO_HOST));
  memset(sent, 0xFF, 3);
  assert_int_equal(memcmp(received, sent, (size_t)size), 0);
  assert_success(hyb_cuda_free(first));
  assert_success(hyb_cuda_free(second));
  free(sent);
  free(received);
}

TEST(copies_and_fills) {
  assert_round_trip(100);
  assert_round_trip(9000001);
}

TEST(times_work_on_a_stream) {
  enum { SIZE = 1 << 20 };
  void *stream = NULL;
  void *events[2] = {NULL};
  void *device = NULL;
  void *pinned = NULL;
  float milliseconds = -1;
  assert_success(hyb_cuda_stream_create(&stream));
  assert_success(hyb_cuda_malloc(&device, SIZE));
  assert_success(hyb_cuda_malloc_host(&pinned, SIZE));
  for (int i = 0; i < 2; i++) assert_success(hyb_cuda_event_create(&events[i]));
  assert_int_equal(hyb_cuda_event_elapsed_time(&milliseconds, events[0], events[1]), 400);
  assert_success(hyb_cuda_event_record(events[0], stream));
  assert_success(hyb_cuda_memset_async(device, 7, SIZE, stream));
  assert_success(hyb_cuda_memcpy_async(pinned, device, SIZE, HYB_COPY_DEVICE_TO_HOST, stream));
  assert_success(hyb_cuda_event_record(events[1], stream));
  assert_success(hyb_cuda_event_synchronize(events[1]));
  assert_int_equal(((uint8_t *)pinned)[SIZE - 1], 7);
  assert_success(hyb_cuda_event_elapsed_time(&milliseconds, events[0], events[1]));
  assert_true(milliseconds >= 0);
  for (int i = 0; i < 2; i++) assert_success(hyb_cuda_event_destroy(events[i]));
  assert_success(hyb_cuda_free_host(pinned));
  assert_success(hyb_cuda_free(device));
  assert_success(hyb_cuda_stream_destroy(stream));
}

TEST(launches_on_pinned_arrays) {
  enum { LENGTH = 600000 };
  void *memory = NULL;
  assert_success(hyb_cuda_malloc_host(&memory, sizeof(double) * 2 * LENGTH));
  double *values = memory;
  for (int32_t i = 0; i < 2 * LENGTH; i++) values[i] = i;
  Call call = {.kernel = KERNEL_add, .arguments.count = LENGTH};
  call_pass(&call, 0, values, LENGTH, sizeof *values, BOTH_WAYS);
  call_pass(&call, 1, values + LENGTH, LENGTH, sizeof *values, READ_ONLY);
  assert_ok(call_run(&call));
  for (int32_t i = 0; i < LENGTH; i++) assert_true(values[i] == 2 * i + LENGTH);
  assert_success(hyb_cuda_free_host(memory));
}

int run_device_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(describes_the_device),      cmocka_unit_test(remembers_the_last_error),
      cmocka_unit_test(copies_and_fills),          cmocka_unit_test(times_work_on_a_stream),
      cmocka_unit_test(launches_on_pinned_arrays),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
