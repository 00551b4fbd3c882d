/* loops_test.c: flat and staged kernels, grid loops, and faults in them. */
#include "harness.h"

#include <pthread.h>
#include <stdlib.h>

static const HybShape shapes[] = {
    {{0}, {0}, 0},
    {{1, 1, 1}, {1, 1, 1}, 0},
    {{3, 1, 1}, {33, 1, 1}, 0},
    {{2, 3, 1}, {8, 4, 1}, 0},
    {{2, 1, 3}, {5, 3, 2}, 0},
    {{40, 1, 1}, {1024, 1, 1}, 0},
};

static void assert_each_once(Call call, int64_t count) {
  for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
    int32_t *counts = new_array((size_t)count, sizeof *counts);
    call.shape = shapes[shape];
    call_pass(&call, 0, counts, (int32_t)count, sizeof *counts, BOTH_WAYS);
    assert_ok(call_run(&call));
    for (int64_t i = 0; i < count; i++) assert_int_equal(counts[i], 1);
    free(counts);
  }
}

static int64_t extent(int64_t from, int64_t to) {
  return from < to ? to - from : 0;
}

TEST(adds_in_any_shape) {
  for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
    assert_true(adds_rightly(KERNEL_add, 100003, shapes[shape]));
    assert_true(adds_rightly(KERNEL_bounded_add, 1001, shapes[shape]));
  }
}

TEST(visits_each_index_once) {
  static const int32_t bounds[][2] = {
      {0, 0}, {7, 8}, {INT32_MAX, INT32_MIN}, {-500, 7001}, {INT32_MAX - 999, INT32_MAX}, {INT32_MIN, INT32_MIN + 999}};
  static const TestKernel kernels[] = {KERNEL_count_32, KERNEL_count_64, KERNEL_count_grid};
  for (size_t k = 0; k < COUNT_OF(kernels); k++)
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
      assert_each_once((Call){.kernel = kernels[k], .arguments = {.from = bounds[i][0], .to = bounds[i][1]}},
                       extent(bounds[i][0], bounds[i][1]));
  assert_each_once((Call){.kernel = KERNEL_count_64, .arguments = {.from = INT64_MAX - 999, .to = INT64_MAX}}, 999);
  assert_each_once((Call){.kernel = KERNEL_count_64, .arguments = {.from = INT64_MIN, .to = INT64_MIN + 999}}, 999);
}

TEST(visits_each_cell_once) {
  static const int32_t bounds[][4] = {{0, 37, 0, 53},   {-4, 3000, 5, 8},
                                      {2, 3, -9, 5000}, {5, 5, 0, 9},
                                      {0, 9, 4, -4},    {INT32_MAX - 9, INT32_MAX, INT32_MAX - 70, INT32_MAX}};
  static const TestKernel kernels[] = {KERNEL_count_2d, KERNEL_count_grid_2d, KERNEL_count_staged_2d, KERNEL_loop_2d};
  for (size_t k = 0; k < COUNT_OF(kernels); k++) {
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
      TestArguments arguments = {
          .choice = bounds[i][0], .count = bounds[i][1], .from = bounds[i][2], .to = bounds[i][3]};
      assert_each_once((Call){.kernel = kernels[k], .arguments = arguments},
                       extent(bounds[i][0], bounds[i][1]) * extent(bounds[i][2], bounds[i][3]));
    }
  }
}

TEST(reports_a_fault_and_goes_on) {
  double a[100] = {0};
  double b[101] = {1};
  Call call = {.kernel = KERNEL_add, .arguments.count = 101};
  call_pass(&call, 0, a, 100, sizeof *a, BOTH_WAYS);
  call_pass(&call, 1, b, 101, sizeof *b, READ_ONLY);
  for (int round = 0; round < 2; round++) {
    assert_int_equal(call_run(&call), HYB_FAULTED);
    assert_int_equal(call.result.fault.kind, HYB_FAULT_INDEX);
    assert_int_equal(call.result.fault.position, AT_INDEX);
    assert_int_equal(call.result.fault.values[0], 100);
    assert_int_equal(call.result.fault.values[1], 100);
    assert_in_range(a[0], 0, round + 1);
    assert_true(adds_rightly(KERNEL_add, 1000, shapes[0]));
  }
}

TEST(ends_when_every_thread_faults) {
  static const TestKernel kernels[] = {KERNEL_count_32, KERNEL_count_grid, KERNEL_count_2d, KERNEL_count_staged_2d};
  for (size_t k = 0; k < COUNT_OF(kernels); k++) {
    Call call = {.kernel = kernels[k], .arguments = {.from = INT32_MIN, .to = INT32_MAX, .count = INT32_MAX}};
    assert_int_equal(call_run(&call), HYB_FAULTED);
    assert_int_equal(call.result.fault.kind, HYB_FAULT_INDEX);
  }
}

static HybStatus rotate(int32_t *values, int32_t length, int32_t copy_length, int32_t rounds, int32_t bumped) {
  int32_t *copy = new_array((size_t)copy_length, sizeof *copy);
  Call call = {.kernel = KERNEL_rotate, .arguments = {.count = rounds, .choice = bumped}};
  call_pass(&call, 0, values, length, sizeof *values, BOTH_WAYS);
  call_pass(&call, 1, copy, copy_length, sizeof *copy, BOTH_WAYS);
  HybStatus status = call_run(&call);
  free(copy);
  return status;
}

static bool rotates_rightly(int32_t length, int32_t rounds) {
  int32_t *values = new_array((size_t)length, sizeof *values);
  for (int32_t i = 0; i < length; i++) values[i] = 2 * i;
  bool right = rotate(values, length, length, rounds, length - 1) == HYB_OK;
  for (int32_t i = 0; i < length; i++)
    right = right && values[i] == 2 * ((i + rounds) % length) + (i >= length - rounds);
  free(values);
  return right;
}

TEST(stages_join) {
  assert_true(rotates_rightly(5, 0));
  assert_true(rotates_rightly(700, 200));
  assert_true(rotates_rightly(300007, 20));
}

TEST(stages_end_on_a_fault) {
  int32_t values[600] = {0};
  assert_int_equal(rotate(values, 600, 600, 3, -1), HYB_FAULTED); /* in the master */
  assert_int_equal(rotate(values, 600, 599, 3, 0), HYB_FAULTED);  /* in one worker */
  assert_int_equal(rotate(values, 513, 512, 3, 0), HYB_FAULTED);  /* in the first thread of a block */
  assert_true(rotates_rightly(600, 3));
}

TEST(stages_capture_4_kib) {
  int32_t values[3000];
  Call call = {.kernel = KERNEL_large_capture, .arguments.count = 3};
  call_pass(&call, 0, values, 3000, sizeof *values, BOTH_WAYS);
  assert_ok(call_run(&call));
  for (int32_t i = 0; i < 3000; i++) assert_int_equal(values[i], 3 * (i % 1020));
}

static void *launch_repeatedly(void *right) {
  for (int32_t round = 0; round < 8; round++) {
    Call faulting = {.kernel = KERNEL_count_32, .arguments.to = 5};
    *(bool *)right &= adds_rightly(KERNEL_add, 1000 + round * 40000, shapes[0]) && rotates_rightly(1000, 3) &&
                      call_run(&faulting) == HYB_FAULTED;
  }
  return NULL;
}

TEST(launches_from_many_threads) {
  pthread_t threads[6];
  bool right[COUNT_OF(threads)];
  for (size_t i = 0; i < COUNT_OF(threads); i++) {
    right[i] = true;
    assert_int_equal(pthread_create(&threads[i], NULL, launch_repeatedly, &right[i]), 0);
  }
  for (size_t i = 0; i < COUNT_OF(threads); i++) pthread_join(threads[i], NULL);
  for (size_t i = 0; i < COUNT_OF(threads); i++) assert_true(right[i]);
}

int run_loop_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(adds_in_any_shape),
      cmocka_unit_test(visits_each_index_once),
      cmocka_unit_test(visits_each_cell_once),
      cmocka_unit_test(reports_a_fault_and_goes_on),
      cmocka_unit_test(ends_when_every_thread_faults),
      cmocka_unit_test(stages_join),
      cmocka_unit_test(stages_end_on_a_fault),
      cmocka_unit_test(stages_capture_4_kib),
      cmocka_unit_test(launches_from_many_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
