/* blocks_test.c: thread indices, barriers, shared memory and the limits on shapes. */
#include "harness.h"

#include "request/shape.h"

#include <stdlib.h>

static int32_t thread_count(HybShape shape) {
  return shape.grid[0] * shape.grid[1] * shape.grid[2] * shape.block[0] * shape.block[1] * shape.block[2];
}

static void assert_threads_run_once(HybShape asked, int32_t count) {
  int32_t *counts = new_array((size_t)count, sizeof *counts);
  Call call = {.kernel = KERNEL_count_threads, .shape = asked};
  call_pass(&call, 0, counts, count, sizeof *counts, BOTH_WAYS);
  assert_ok(call_run(&call));
  for (int32_t i = 0; i < count; i++) assert_int_equal(counts[i], 1);
  free(counts);
}

TEST(runs_each_thread_once) {
  const HybShape shapes[] = {row(1, 1, 0), row(1, 1024, 0), row(999, 7, 0), {{3, 4, 5}, {6, 7, 2}, 0}};
  for (size_t i = 0; i < COUNT_OF(shapes); i++) assert_threads_run_once(shapes[i], thread_count(shapes[i]));
  HybShape usual;
  assert_ok(hyb_default_shape(satellite, &usual));
  assert_threads_run_once((HybShape){0}, thread_count(usual));
}

TEST(a_fault_names_its_block_and_thread) {
  int32_t counts[2 * 3 * 4 * 5 * 6 * 2];
  Call call = {.kernel = KERNEL_count_threads, .shape = {{2, 3, 4}, {5, 6, 2}, 0}};
  call_pass(&call, 0, counts, COUNT_OF(counts) - 1, sizeof *counts, BOTH_WAYS);
  assert_int_equal(call_run(&call), HYB_FAULTED);
  const int32_t block[] = {1, 2, 3};
  const int32_t thread[] = {4, 5, 1};
  assert_memory_equal(call.result.fault.block, block, sizeof block);
  assert_memory_equal(call.result.fault.thread, thread, sizeof thread);
}

static HybStatus reduce(HybShape shape, int32_t wasted_bytes, HybFault *fault) {
  enum { LENGTH = 20000 };
  static int32_t values[LENGTH];
  int64_t sums[64] = {0};
  for (int32_t i = 0; i < LENGTH; i++) values[i] = i;
  Call call = {.kernel = KERNEL_reduce, .arguments.count = wasted_bytes, .shape = shape};
  call_pass(&call, 0, values, LENGTH, sizeof *values, READ_ONLY);
  call_pass(&call, 1, sums, COUNT_OF(sums), sizeof *sums, BOTH_WAYS);
  HybStatus status = call_run(&call);
  *fault = call.result.fault;
  if (status != HYB_OK) return status;
  int64_t total = 0;
  for (size_t i = 0; i < COUNT_OF(sums); i++) total += sums[i];
  assert_int_equal(total, (int64_t)LENGTH * (LENGTH - 1) / 2);
  return status;
}

TEST(reduces_in_shared_memory) {
  HybFault fault;
  assert_ok(reduce(row(1, 1, 8), 0, &fault));
  assert_ok(reduce(row(64, 32, 256), 0, &fault));
  assert_ok(reduce(row(5, 1024, 8200), 3, &fault));
}

TEST(works_out_shared_bytes) {
  HybFault fault;
  assert_ok(reduce(row(7, 128, 0), 13, &fault));
  assert_ok(reduce(row(7, 128, 0), 60000, &fault));
  assert_int_equal(reduce(row(7, 128, 0), 1 << 20, &fault), HYB_ERROR_SHAPE);
  assert_message_has("1049600 bytes of shared memory");
}

TEST(too_little_shared_memory_faults) {
  HybFault fault;
  assert_int_equal(reduce(row(4, 64, 519), 3, &fault), HYB_FAULTED);
  assert_int_equal(fault.kind, HYB_FAULT_SHARED_MEMORY);
  assert_int_equal(fault.position, AT_SHARED);
  assert_int_equal(fault.values[0], 520);
  assert_int_equal(fault.values[1], 519);
}

TEST(a_thread_that_returned_has_arrived) {
  enum { BLOCKS = 6, THREADS = 96, SURVIVORS = 41 };
  int32_t values[BLOCKS * THREADS];
  for (int32_t i = 0; i < BLOCKS * THREADS; i++) values[i] = i;
  Call call = {.kernel = KERNEL_reverse_survivors,
               .arguments.count = SURVIVORS,
               .shape = {{3, 2, 1}, {8, 4, 3}, SURVIVORS * sizeof(int32_t)}};
  call_pass(&call, 0, values, BLOCKS * THREADS, sizeof *values, BOTH_WAYS);
  assert_ok(call_run(&call));
  for (int32_t i = 0; i < BLOCKS * THREADS; i++) {
    int32_t rank = i % THREADS;
    assert_int_equal(values[i], rank < SURVIVORS ? i - rank + SURVIVORS - 1 - rank : i);
  }
}

TEST(blocks_do_not_share_shared_memory) {
  int32_t values[200 * 16];
  Call call = {.kernel = KERNEL_private_shared, .arguments.count = 2000, .shape = row(200, 16, 64)};
  call_pass(&call, 0, values, COUNT_OF(values), sizeof *values, BOTH_WAYS);
  assert_ok(call_run(&call));
  for (size_t i = 0; i < COUNT_OF(values); i++) assert_int_equal(values[i], 2000 * i);
}

TEST(a_fault_ends_its_block) {
  static const int32_t faulting[] = {0, 37, 99};
  for (size_t i = 0; i < COUNT_OF(faulting); i++) {
    Call call = {.kernel = KERNEL_wait_for_faulting, .arguments = {.count = 3, .choice = faulting[i]}};
    call.shape = row(5, 100, 4);
    assert_int_equal(call_run(&call), HYB_FAULTED);
    assert_int_equal(call.result.fault.kind, HYB_FAULT_THROW);
    assert_int_equal(call.result.fault.thread[0], faulting[i]);
    assert_int_equal(call.result.fault.values[0], 3);
    assert_int_equal(call.result.fault.values[1], -1);
    call.arguments.count = -1;
    assert_ok(call_run(&call));
  }
}

TEST(an_illegal_shape_names_its_cause) {
  static const struct {
    HybShape shape;
    const char *cause;
  } cases[] = {
      {{{0, 1, 1}, {32, 1, 1}, 0}, "grid size in x is 0"},
      {{{1, 65536, 1}, {32, 1, 1}, 0}, "grid size in y is 65536"},
      {{{1, 1, 1}, {1025, 1, 1}, 0}, "block size in x is 1025"},
      {{{1, 1, 1}, {1, 1, 65}, 0}, "block size in z is 65"},
      {{{1, 1, 1}, {1, -1, 1}, 0}, "block size in y is -1"},
      {{{1, 1, 1}, {64, 32, 1}, 0}, "2048 threads"},
      {{{1, 1, 1}, {32, 1, 1}, -4}, "-4 bytes of shared memory"},
  };
  static const TestKernel kernels[] = {KERNEL_count_threads, KERNEL_add, KERNEL_rotate};
  for (size_t k = 0; k < COUNT_OF(kernels); k++) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
      /* Only a kernel that can tell its shape is refused too many threads. */
      if (kernels[k] != KERNEL_count_threads && shape_block_threads(&cases[i].shape) > 1024) continue;
      Call call = {.kernel = kernels[k], .shape = cases[i].shape};
      assert_int_equal(call_run(&call), HYB_ERROR_SHAPE);
      assert_message_has(cases[i].cause);
      assert_message_has(hyb_satellite_manifest(satellite)->entry_points[kernels[k]].name);
    }
  }
}

int run_block_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(runs_each_thread_once),
      cmocka_unit_test(a_fault_names_its_block_and_thread),
      cmocka_unit_test(reduces_in_shared_memory),
      cmocka_unit_test(works_out_shared_bytes),
      cmocka_unit_test(too_little_shared_memory_faults),
      cmocka_unit_test(a_thread_that_returned_has_arrived),
      cmocka_unit_test(blocks_do_not_share_shared_memory),
      cmocka_unit_test(a_fault_ends_its_block),
      cmocka_unit_test(an_illegal_shape_names_its_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
