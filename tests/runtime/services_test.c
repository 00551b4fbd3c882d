/* services_test.c: the heap, the stack check and the output log. */
#include "harness.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Runs `call` over `length` results, and if it succeeds checks that result i is start + step * i. */
static HybStatus expect_progression(Call *call, int32_t length, int32_t start, int32_t step) {
  int32_t *results = new_array((size_t)length, sizeof *results);
  call_pass(call, 0, results, length, sizeof *results, BOTH_WAYS);
  HybStatus status = call_run(call);
  for (int32_t i = 0; i < length && status == HYB_OK; i++) assert_int_equal(results[i], start + step * i);
  free(results);
  return status;
}

TEST(heap_memory_is_zeroed_aligned_and_distinct) {
  Call call = {.kernel = KERNEL_scratch, .arguments = {.from = 1, .count = 700}};
  assert_ok(expect_progression(&call, 20000, 1, 0));
  call.shape = row(2, 32, 0);
  assert_ok(expect_progression(&call, 20000, 1, 0));
}

TEST(heap_memory_outlasts_a_stage_and_a_barrier) {
  Call staged = {.kernel = KERNEL_staged_rows};
  assert_ok(expect_progression(&staged, 50000, 49999, -1));
  Call blocks = {.kernel = KERNEL_block_scratch, .shape = row(30, 70, 0)};
  assert_ok(expect_progression(&blocks, 30 * 70, 0, 1));
}

static void assert_heap_refuses(int64_t bytes) {
  Call call = {.kernel = KERNEL_scratch, .arguments = {.from = bytes, .count = 1}};
  assert_int_equal(expect_progression(&call, 100, 1, 0), HYB_FAULTED);
  assert_int_equal(call.result.fault.kind, HYB_FAULT_HEAP);
  assert_int_equal(call.result.fault.position, AT_HEAP);
  assert_int_equal(call.result.fault.values[0], bytes);
  call.arguments.from = 10;
  assert_ok(expect_progression(&call, 100, 1, 0));
}

TEST(an_impossible_allocation_faults) {
  assert_heap_refuses(INT64_C(1) << 50);
  assert_heap_refuses(INT64_MAX);
  assert_heap_refuses(-1);
}

TEST(recursion_works_until_the_stack_is_full) {
  static const TestKernel kernels[] = {KERNEL_recurse_single, KERNEL_recurse_flat, KERNEL_recurse_staged,
                                       KERNEL_recurse_blocks};
  for (size_t k = 0; k < COUNT_OF(kernels); k++) {
    for (int32_t large_frames = 0; large_frames < 2; large_frames++) {
      Call call = {.kernel = kernels[k], .arguments = {.count = INT32_MAX, .choice = large_frames}};
      call.shape = row(2, 40, 0);
      assert_int_equal(expect_progression(&call, 70, 0, 0), HYB_FAULTED);
      assert_int_equal(call.result.fault.kind, HYB_FAULT_STACK);
      assert_int_equal(call.result.fault.position, AT_STACK);
      call.arguments.count = large_frames ? 0 : 200;
      assert_ok(expect_progression(&call, 70, call.arguments.count, 0));
    }
  }
}

static void *run_call(void *call) {
  call_run(call);
  return NULL;
}

TEST(the_stack_check_knows_a_small_host_thread) {
  int32_t result = 0;
  Call call = {.kernel = KERNEL_recurse_single, .arguments.count = INT32_MAX};
  call_pass(&call, 0, &result, 1, sizeof result, BOTH_WAYS);
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  assert_int_equal(pthread_attr_setstacksize(&attributes, (size_t)256 * 1024), 0);
  assert_int_equal(pthread_create(&thread, &attributes, run_call, &call), 0);
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  assert_int_equal(call.result.fault.kind, HYB_FAULT_STACK);
}

static void assert_whole_records(const HybLaunchResult *result, int32_t most) {
  bool *seen = new_array((size_t)most, sizeof *seen);
  assert_int_equal(result->output_size % TEST_RECORD_BYTES, 0);
  for (int64_t offset = 0; offset < result->output_size; offset += TEST_RECORD_BYTES) {
    int64_t values[2];
    memcpy(values, result->output + offset, sizeof values);
    assert_in_range(values[0], 0, most - 1);
    assert_false(seen[values[0]]);
    assert_int_equal(values[1], offset);
    seen[values[0]] = true;
  }
  free(seen);
}

TEST(output_holds_whole_records) {
  enum { FITTING = 8 * 1024 * 1024 / TEST_RECORD_BYTES };
  static const int32_t counts[] = {0, 1000, FITTING + 5000, FITTING, 3};
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    Call call = {.kernel = KERNEL_print, .arguments = {.count = counts[i], .choice = -1}};
    assert_ok(call_run(&call));
    assert_int_equal(call.result.output_overflowed, counts[i] > FITTING);
    assert_int_equal(call.result.output_size / TEST_RECORD_BYTES, counts[i] > FITTING ? FITTING : counts[i]);
    assert_whole_records(&call.result, counts[i]);
  }
}

TEST(output_survives_a_fault) {
  Call call = {.kernel = KERNEL_print, .arguments = {.count = 500, .choice = 123}};
  assert_int_equal(call_run(&call), HYB_FAULTED);
  assert_whole_records(&call.result, 500);
  assert_in_range(call.result.fault.values[1], 1, call.result.output_size);
  int64_t index = 0;
  memcpy(&index, call.result.output + call.result.fault.values[1] - 1, sizeof index);
  assert_int_equal(index, 123);
}

int run_service_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(heap_memory_is_zeroed_aligned_and_distinct),
      cmocka_unit_test(heap_memory_outlasts_a_stage_and_a_barrier),
      cmocka_unit_test(an_impossible_allocation_faults),
      cmocka_unit_test(recursion_works_until_the_stack_is_full),
      cmocka_unit_test(the_stack_check_knows_a_small_host_thread),
      cmocka_unit_test(output_holds_whole_records),
      cmocka_unit_test(output_survives_a_fault),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

/* These run with a heap of 8 MiB. */

TEST(released_memory_is_used_again) {
  Call call = {.kernel = KERNEL_scratch, .arguments = {.from = 1000, .count = 1}, .shape = row(5000, 256, 0)};
  assert_ok(expect_progression(&call, 40000, 1, 0));
}

TEST(growing_requests_do_not_take_a_chunk_each) {
  Call call = {.kernel = KERNEL_scratch, .arguments = {.from = 20000, .count = 1000}, .shape = row(1, 1, 0)};
  assert_ok(expect_progression(&call, 1000, 1, 0));
}

TEST(the_heap_has_the_size_that_was_set) {
  assert_heap_refuses(9000000);
}

int run_small_heap_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(released_memory_is_used_again),
      cmocka_unit_test(growing_requests_do_not_take_a_chunk_each),
      cmocka_unit_test(the_heap_has_the_size_that_was_set),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
