/* pool_test.c: what launches ask of the driver, counted by its double, which has 64 MiB here. */
#include "harness.h"

enum { DOUBLES_PER_MIB = 1024 * 1024 / sizeof(double) };

static CudaDoubleCounts *counts;

static int find_counts(__attribute__((unused)) void **state) {
  counts = double_counts();
  return counts == NULL;
}

static bool adds(int32_t length) {
  return adds_rightly(KERNEL_add, length, (HybShape){0});
}

TEST(a_repeated_launch_allocates_nothing) {
  assert_true(adds(100) && adds(3 * DOUBLES_PER_MIB));
  int64_t allocations = counts->allocations + counts->pinned_allocations;
  assert_true(adds(90) && adds(3 * DOUBLES_PER_MIB) && adds(3 * DOUBLES_PER_MIB - 50));
  assert_int_equal(counts->allocations + counts->pinned_allocations, allocations);
}

TEST(small_buffers_share_a_copy_and_large_ones_go_in_pinned_chunks) {
  int64_t copies = counts->copies;
  int64_t pageable_copies = counts->pageable_copies;
  assert_true(adds(100));
  assert_int_equal(counts->copies, copies + 2);
  assert_true(adds(6 * DOUBLES_PER_MIB));
  assert_true(counts->copies >= copies + 2 + 9);
  assert_int_equal(counts->pageable_copies, pageable_copies);
}

TEST(resident_data_costs_no_allocation_or_copy) {
  HybResident *a = NULL;
  assert_ok(hyb_resident_create(800, &a));
  Call call = {.kernel = KERNEL_add, .arguments.count = 100};
  call_pass_resident(&call, 0, a, sizeof(double), HYB_BUFFER_WRITTEN);
  call_pass_resident(&call, 1, a, sizeof(double), 0);
  assert_ok(call_run(&call));
  int64_t work = counts->allocations + counts->pinned_allocations + counts->copies;
  int64_t waits = counts->waits;
  assert_ok(call_run(&call));
  assert_int_equal(counts->waits, waits + 1);
  assert_int_equal(hyb_cuda_stream_create(&call.stream), 0);
  assert_ok(call_run(&call));
  assert_int_equal(counts->waits, waits + 1);
  assert_int_equal(counts->allocations + counts->pinned_allocations + counts->copies, work);
  assert_int_equal(hyb_cuda_stream_destroy(call.stream), 0);
  hyb_resident_destroy(a);
}

TEST(idle_memory_is_bounded_and_given_up_when_needed) {
  for (int32_t size = 1; size <= 7; size++) assert_true(adds(size * DOUBLES_PER_MIB));
  assert_in_range(counts->device_bytes, 8 << 20, 17 << 20);
  assert_true(adds(31 * DOUBLES_PER_MIB + 1));
}

TEST(idle_memory_is_given_up_on_request_and_when_the_driver_finds_no_room) {
  CudaDoubleFailure *failure = double_symbol("cuda_double_failure");
  assert_true(adds(3 * DOUBLES_PER_MIB));
  assert_true(counts->device_bytes > 6 << 20);
  assert_ok(hyb_trim_memory());
  assert_true(counts->device_bytes < 1 << 20);

  assert_true(adds(3 * DOUBLES_PER_MIB));
  void *stream = NULL;
  failure->error = CUDA_ERROR_OUT_OF_MEMORY;
  failure->first = failure->last = failure->calls + 2; /* after the context has been made current */
  assert_int_equal(hyb_cuda_stream_create(&stream), 0);
  assert_true(counts->device_bytes < 1 << 20);
  assert_int_equal(hyb_cuda_stream_destroy(stream), 0);
}

TEST(the_watchdog_gets_advice) {
  CudaDoubleFailure *failure = double_symbol("cuda_double_failure");
  failure->error = CUDA_ERROR_LAUNCH_TIMEOUT;
  failure->first = failure->last = failure->calls + 1;
  assert_false(adds(100));
  assert_message_has("Cut the work into shorter launches");
  assert_message_has("TdrDelay");
}

TEST(running_out_is_a_clear_error) {
  assert_false(adds(33 * DOUBLES_PER_MIB));
  assert_message_has("out of device memory: Tests.add needs 34603008 more bytes");
  Call call = {.kernel = KERNEL_scratch};
  assert_int_equal(call_run(&call), HYB_ERROR_MEMORY);
  assert_message_has("HYBRIDIZER_HEAP_BYTES");
  assert_true(adds(30 * DOUBLES_PER_MIB));
}

int run_pool_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_repeated_launch_allocates_nothing),
      cmocka_unit_test(small_buffers_share_a_copy_and_large_ones_go_in_pinned_chunks),
      cmocka_unit_test(resident_data_costs_no_allocation_or_copy),
      cmocka_unit_test(idle_memory_is_bounded_and_given_up_when_needed),
      cmocka_unit_test(idle_memory_is_given_up_on_request_and_when_the_driver_finds_no_room),
      cmocka_unit_test(the_watchdog_gets_advice),
      cmocka_unit_test(running_out_is_a_clear_error),
  };
  return cmocka_run_group_tests(tests, find_counts, NULL);
}
