/* shapes_test.c: the shape that the runtime gives a flat kernel, as the driver's double sees it. The double has two
 * multiprocessors of 2048 threads, and the heap has 8 MiB here. */
#include "harness.h"

#include <stdlib.h>

enum { FILLING_BLOCKS = 16 };

static void assert_shape(int32_t grid_x, int32_t grid_y, int32_t block_x, int32_t block_y) {
  assert_int_equal(double_counts()->grid[0], grid_x);
  assert_int_equal(double_counts()->grid[1], grid_y);
  assert_int_equal(double_counts()->block[0], block_x);
  assert_int_equal(double_counts()->block[1], block_y);
}

/* Without arrays the first iteration faults, which does no harm to the shape. */
static void launch(TestKernel kernel, int32_t from, int32_t to, HybShape shape) {
  Call call = {.kernel = kernel, .arguments = {.from = from, .to = to}, .shape = shape};
  assert_int_equal(call_run(&call), from < to ? HYB_FAULTED : HYB_OK);
}

static void launch_2d(int32_t rows, int32_t columns) {
  Call call = {.kernel = KERNEL_loop_2d, .arguments = {.count = rows, .to = columns}};
  assert_int_equal(call_run(&call), rows > 0 && columns > 0 ? HYB_FAULTED : HYB_OK);
}

TEST(the_grid_is_as_large_as_the_work) {
  launch(KERNEL_loop_reverse, -5, 25600 - 5, (HybShape){0});
  assert_shape(100, 1, 256, 1);
  launch(KERNEL_loop_widen, 0, 4 * 256000 + 1, (HybShape){0});
  assert_shape(1001, 1, 256, 1);
}

TEST(narrow_iterations_go_in_even_rounds_beyond_16_waves) {
  launch(KERNEL_loop_reverse, 0, 256000, (HybShape){0});
  assert_shape(250, 1, 256, 1);
  launch(KERNEL_loop_reverse, INT32_MIN, INT32_MAX, (HybShape){0});
  assert_shape(16 * FILLING_BLOCKS, 1, 256, 1);
}

TEST(little_work_gets_small_blocks) {
  launch(KERNEL_loop_reverse, 0, 300, (HybShape){0});
  assert_shape(3, 1, 128, 1);
  launch(KERNEL_loop_reverse, 9, -9, (HybShape){0});
  assert_shape(1, 1, 64, 1);
}

TEST(private_sums_and_unknown_bounds_fill_the_device) {
  launch(KERNEL_loop_histogram, 0, 1000000, (HybShape){0});
  assert_shape(FILLING_BLOCKS, 1, 256, 1);
  launch(KERNEL_loop_histogram, 0, 513, (HybShape){0});
  assert_shape(3, 1, 256, 1);
  launch(KERNEL_count_32, 0, 5, (HybShape){0});
  assert_shape(FILLING_BLOCKS, 1, 256, 1);
}

TEST(the_users_shape_stays) {
  launch(KERNEL_loop_reverse, 0, 100000, row(7, 96, 0));
  assert_shape(7, 1, 96, 1);
}

TEST(a_row_loop_gets_the_users_threads_in_a_row) {
  launch(KERNEL_loop_reverse, 0, 100000, (HybShape){.grid = {3, 2, 2}, .block = {5, 3, 3}});
  assert_shape(12, 1, 45, 1);
}

TEST(the_heap_limits_the_threads) {
  launch(KERNEL_loop_heap, 0, 100000, (HybShape){0});
  assert_shape(2, 1, 128, 1);
}

TEST(a_rectangle_gets_tiles_unless_it_is_thin) {
  launch_2d(50, 1000);
  assert_shape(32, 7, 32, 8);
  launch_2d(8 * 70000, 32);
  assert_shape(1, 16 * FILLING_BLOCKS, 32, 8);
  launch_2d(2560, 3);
  assert_shape(30, 1, 256, 1);
  launch_2d(3, 2560);
  assert_shape(30, 1, 256, 1);
  launch_2d(0, 1000);
  assert_shape(1, 1, 64, 1);
  launch_2d(INT32_MAX, INT32_MAX);
  assert_shape(16 * FILLING_BLOCKS, 1, 256, 1);
}

TEST(bounds_follow_a_resident_count_while_they_fit_32_bits) {
  enum { COUNT = 256 * 100 };
  int32_t *counts = new_array(COUNT, sizeof *counts);
  HybResident *object = NULL;
  assert_ok(hyb_resident_create(24, &object));
  assert_ok(hyb_resident_use_host(object));
  ((int64_t *)object->host)[2] = COUNT;
  Call call = {.kernel = KERNEL_loop_resident, .arguments.count = 1};
  call_pass(&call, 0, counts, COUNT, sizeof *counts, BOTH_WAYS);
  call_pass_resident(&call, 1, object, sizeof(int64_t), 0);
  assert_ok(call_run(&call));
  assert_shape(100, 1, 256, 1);
  call.arguments.count = 1000000;
  assert_ok(call_run(&call));
  assert_shape(FILLING_BLOCKS, 1, 256, 1);
  for (int32_t i = 0; i < COUNT; i++) assert_int_equal(counts[i], 2);
  hyb_resident_destroy(object);
  free(counts);
}

int run_shape_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_grid_is_as_large_as_the_work),
      cmocka_unit_test(narrow_iterations_go_in_even_rounds_beyond_16_waves),
      cmocka_unit_test(little_work_gets_small_blocks),
      cmocka_unit_test(private_sums_and_unknown_bounds_fill_the_device),
      cmocka_unit_test(the_users_shape_stays),
      cmocka_unit_test(a_row_loop_gets_the_users_threads_in_a_row),
      cmocka_unit_test(the_heap_limits_the_threads),
      cmocka_unit_test(a_rectangle_gets_tiles_unless_it_is_thin),
      cmocka_unit_test(bounds_follow_a_resident_count_while_they_fit_32_bits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
