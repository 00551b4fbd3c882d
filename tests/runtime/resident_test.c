/* resident_test.c: memory that stays on the device between launches. */
#include "harness.h"

#include <pthread.h>

enum { LENGTH = RESIDENT_LENGTH };

static double read_device(const void *address, int32_t index) {
  double value = -1;
  assert_int_equal(hyb_cuda_memcpy(&value, (const double *)address + index, sizeof value, HYB_COPY_DEVICE_TO_HOST), 0);
  return value;
}

static HybStatus add(HybResident *a, HybResident *b, int32_t count, void *stream) {
  Call call = resident_sum(a, b, count);
  call.stream = stream;
  return call_run(&call);
}

TEST(starts_as_zeros_and_follows_the_newer_side) {
  HybResident *a = new_resident();
  HybResident *b = new_resident();
  write_host(b, LENGTH - 1, 3);
  assert_ok(add(a, b, LENGTH, NULL));
  assert_ok(add(a, b, LENGTH, NULL));
  assert_int_not_equal(b->status, HYB_RESIDENT_HOST_NEEDS_REFRESH);
  assert_true(read_host(a, 0) == 0 && read_host(a, LENGTH - 1) == 6);
  write_host(a, 0, 10);
  write_host(b, 0, 1);
  assert_ok(add(a, b, LENGTH, NULL));
  assert_ok(hyb_resident_use_device(a));
  assert_true(read_device(a->device, 0) == 11);
  assert_true(read_host(a, 0) == 11 && read_host(a, LENGTH - 1) == 9);
  hyb_resident_destroy(a);
  hyb_resident_destroy(b);
}

TEST(refreshes_around_a_launch_keep_its_results) {
  HybResident *a = new_resident();
  assert_ok(hyb_resident_use_device(a));
  assert_ok(hyb_resident_use_host(a));
  ((double *)a->host)[5] = 4;
  assert_ok(hyb_resident_refresh_device(a));
  assert_ok(add(a, a, LENGTH, NULL));
  assert_ok(hyb_resident_refresh_host(a));
  assert_true(((double *)a->host)[5] == 8);
  hyb_resident_destroy(a);
}

TEST(adopts_the_callers_device_memory) {
  void *memory = NULL;
  assert_int_equal(hyb_cuda_malloc(&memory, LENGTH * sizeof(double)), 0);
  HybResident *a = new_resident();
  write_host(a, 7, 21);
  hyb_resident_adopt_device(a, memory);
  assert_ok(add(a, a, LENGTH, NULL));
  assert_true(read_host(a, 7) == 42);
  assert_ok(hyb_resident_use_device(a));
  hyb_resident_destroy(a);
  assert_true(read_device(memory, 7) == 42);
  assert_int_equal(hyb_cuda_free(memory), 0);
}

TEST(a_fault_on_a_stream_is_reported_once) {
  void *stream = NULL;
  HybSatellite *faulted = NULL;
  HybFault fault;
  assert_int_equal(hyb_cuda_stream_create(&stream), 0);
  HybResident *a = new_resident();
  write_host(a, 0, 1);
  for (int round = 0; round < 2; round++) {
    assert_ok(add(a, a, LENGTH, stream));
    assert_int_equal(hyb_cuda_stream_synchronize(stream), 0);
    assert_ok(hyb_take_deferred_fault(&faulted, &fault));
    assert_int_equal(add(a, a, LENGTH + 1, stream), satellite_is_cuda() ? HYB_OK : HYB_FAULTED);
    assert_int_equal(hyb_cuda_stream_synchronize(stream), 0);
    assert_int_equal(hyb_take_deferred_fault(&faulted, &fault), satellite_is_cuda() ? HYB_FAULTED : HYB_OK);
    assert_true(!satellite_is_cuda() || (faulted == satellite && fault.values[0] == LENGTH));
  }
  assert_ok(hyb_take_deferred_fault(&faulted, &fault));
  hyb_resident_destroy(a);
  assert_int_equal(hyb_cuda_stream_destroy(stream), 0);
}

static void *touch(void *resident) {
  return hyb_resident_use_host(resident) == HYB_OK ? ((HybResident *)resident)->host : NULL;
}

TEST(many_threads_may_touch_it_first) {
  HybResident *a = new_resident();
  pthread_t threads[8];
  void *seen[COUNT_OF(threads)];
  for (size_t i = 0; i < COUNT_OF(threads); i++) assert_int_equal(pthread_create(&threads[i], NULL, touch, a), 0);
  for (size_t i = 0; i < COUNT_OF(threads); i++) pthread_join(threads[i], &seen[i]);
  assert_non_null(a->host);
  for (size_t i = 0; i < COUNT_OF(threads); i++) assert_ptr_equal(seen[i], a->host);
  hyb_resident_destroy(a);
}

TEST(may_be_empty_but_not_negative) {
  HybResident *a = NULL;
  assert_int_equal(hyb_resident_create(-8, &a), HYB_ERROR_ARGUMENT);
  assert_ok(hyb_resident_create(0, &a));
  assert_ok(add(a, a, 0, NULL));
  assert_ok(hyb_resident_refresh_host(a));
  assert_non_null(a->host);
  hyb_resident_destroy(a);
}

int run_resident_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(starts_as_zeros_and_follows_the_newer_side),
      cmocka_unit_test(refreshes_around_a_launch_keep_its_results),
      cmocka_unit_test(adopts_the_callers_device_memory),
      cmocka_unit_test(a_fault_on_a_stream_is_reported_once),
      cmocka_unit_test(many_threads_may_touch_it_first),
      cmocka_unit_test(may_be_empty_but_not_negative),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
