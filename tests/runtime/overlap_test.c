/* overlap_test.c: kernels that run a chunk at a time between their copies, and arrays that need no upload. The results
 * are checked on every flavor; how they came about, on the driver's double. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

/* Odd, and enough to overlap on any GPU. */
enum { LENGTH = 3000017, SHORT = 1000, UNTOUCHED = -7 };

static double *first;
static double *second;
static int32_t *integers;

/* What the last launch asked of the double. */
static struct {
  bool known;
  int64_t launches, uploaded, downloaded;
} last;

static int create_arrays(__attribute__((unused)) void **state) {
  first = new_array(LENGTH, sizeof *first);
  second = new_array(LENGTH, sizeof *second);
  integers = new_array(LENGTH, sizeof *integers);
  return 0;
}

static int free_arrays(__attribute__((unused)) void **state) {
  free(first);
  free(second);
  free(integers);
  return 0;
}

static Call prepare(TestKernel kernel, int32_t from, int32_t to, int32_t length, int32_t first_flags) {
  for (int32_t i = 0; i < length; i++) {
    first[i] = UNTOUCHED;
    second[i] = integers[i] = i;
  }
  Call call = {.kernel = kernel, .arguments = {.from = from, .to = to}};
  call_pass(&call, 0, first, length, sizeof *first, first_flags);
  if (kernel == KERNEL_loop_widen)
    call_pass(&call, 1, integers, length, sizeof *integers, READ_ONLY);
  else
    call_pass(&call, 1, second, length, sizeof *second, READ_ONLY);
  return call;
}

static HybStatus run(Call *call) {
  CudaDoubleCounts *counts = satellite_is_cuda() ? double_counts() : NULL;
  if (counts != NULL) counts->launches = counts->uploaded_bytes = counts->downloaded_bytes = 0;
  int32_t flags = call->buffers[0].flags;
  HybStatus status = call_run(call);
  assert_int_equal(call->buffers[0].flags, flags);
  if (counts != NULL)
    last = (__typeof__(last)){true, counts->launches, counts->uploaded_bytes, counts->downloaded_bytes};
  return status;
}

static void assert_overlapped(bool overlapped) {
  if (last.known) assert_int_equal(last.launches > 1, overlapped);
}

static void assert_copied(int64_t uploaded, int64_t downloaded) {
  if (!last.known) return;
  assert_int_equal(last.uploaded, uploaded);
  assert_int_equal(last.downloaded, downloaded);
}

/* first[i] is base + slope * i from `from` up to `to`. */
static void assert_line(int32_t from, int32_t to, double base, double slope) {
  for (int32_t i = from; i < to; i++)
    if (first[i] != base + slope * i) fail_msg("element %d is %g, not %g", i, first[i], base + slope * i);
}

TEST(large_sliced_arrays_overlap_in_any_shape) {
  Call call = prepare(KERNEL_loop_add, 0, LENGTH, LENGTH, BOTH_WAYS);
  assert_ok(run(&call));
  assert_overlapped(true);
  assert_copied(INT64_C(16) * LENGTH, INT64_C(8) * LENGTH);
  call.shape = row(32, 32, 0);
  assert_int_equal(hyb_cuda_stream_create(&call.stream), 0);
  assert_ok(run(&call));
  assert_overlapped(true);
  assert_line(0, LENGTH, UNTOUCHED, 2);
  assert_int_equal(hyb_cuda_stream_destroy(call.stream), 0);
}

TEST(little_work_a_heap_or_pinned_memory_do_not) {
  Call call = prepare(KERNEL_loop_add, 0, 100000, LENGTH, BOTH_WAYS);
  assert_ok(run(&call));
  assert_overlapped(false);
  assert_line(0, 100000, UNTOUCHED, 1);
  call = prepare(KERNEL_loop_heap, 0, LENGTH, LENGTH, BOTH_WAYS);
  assert_ok(run(&call));
  assert_overlapped(false);
  assert_line(0, LENGTH, 0, 1);

  void *pinned = NULL;
  assert_int_equal(hyb_cuda_malloc_host(&pinned, LENGTH * sizeof(double)), 0);
  call = prepare(KERNEL_loop_reverse, 0, LENGTH, LENGTH, BOTH_WAYS);
  call.buffers[0].host = pinned;
  assert_ok(run(&call));
  assert_overlapped(false);
  memcpy(first, pinned, LENGTH * sizeof(double));
  assert_line(0, LENGTH, LENGTH - 1, -1);
  assert_int_equal(hyb_cuda_free_host(pinned), 0);
}

TEST(only_the_range_travels) {
  enum { FROM = 70001, TO = LENGTH - 90003 };
  Call call = prepare(KERNEL_loop_widen, FROM, TO, LENGTH, BOTH_WAYS);
  assert_ok(run(&call));
  assert_copied(INT64_C(4) * (TO - FROM), INT64_C(8) * (TO - FROM));
  assert_line(0, FROM, UNTOUCHED, 0);
  assert_line(FROM, TO, 0, 1);
  assert_line(TO, LENGTH, UNTOUCHED, 0);

  call = prepare(KERNEL_loop_add, FROM, TO, LENGTH, BOTH_WAYS);
  assert_ok(run(&call));
  assert_copied(INT64_C(16) * (TO - FROM), INT64_C(8) * (TO - FROM));
  assert_line(0, FROM, UNTOUCHED, 0);
  assert_line(FROM, TO, UNTOUCHED, 1);
  assert_line(TO, LENGTH, UNTOUCHED, 0);
}

TEST(the_range_may_pass_the_arrays_ends) {
  Call call = prepare(KERNEL_loop_add, -5000, LENGTH + 500000, LENGTH, BOTH_WAYS);
  call.arguments.count = 1;
  call_pass(&call, 0, first, LENGTH / 2, sizeof *first, BOTH_WAYS);
  assert_ok(run(&call));
  assert_overlapped(true);
  assert_line(0, LENGTH / 2, UNTOUCHED, 1);
  assert_line(LENGTH / 2, LENGTH, UNTOUCHED, 0);

  static const int32_t bounds[][3] = {{-1, LENGTH, -1}, {0, LENGTH + 1, LENGTH}};
  for (size_t i = 0; i < COUNT_OF(bounds); i++) {
    call = prepare(KERNEL_loop_add, bounds[i][0], bounds[i][1], LENGTH, BOTH_WAYS);
    assert_int_equal(run(&call), HYB_FAULTED);
    assert_int_equal(call.result.fault.values[0], bounds[i][2]);
  }
}

TEST(other_buffers_go_whole) {
  Call call = prepare(KERNEL_loop_reverse, 0, LENGTH, LENGTH, BOTH_WAYS);
  assert_ok(run(&call));
  assert_overlapped(true);
  assert_copied(INT64_C(8) * LENGTH, INT64_C(8) * LENGTH);
  assert_line(0, LENGTH, LENGTH - 1, -1);

  int32_t bins[] = {5, 5, 5};
  for (int32_t i = 0; i < LENGTH; i++) integers[i] = i % 3;
  call = (Call){.kernel = KERNEL_loop_histogram, .arguments.to = LENGTH};
  call_pass(&call, 0, bins, 3, sizeof *bins, BOTH_WAYS);
  call_pass(&call, 1, integers, LENGTH, sizeof *integers, READ_ONLY);
  assert_ok(run(&call));
  assert_overlapped(true);
  for (int32_t i = 0; i < 3; i++) assert_int_equal(bins[i], 5 + (LENGTH + 2 - i) / 3);
}

TEST(a_resident_array_takes_part) {
  HybResident *sums = NULL;
  assert_ok(hyb_resident_create(LENGTH * sizeof(double), &sums));
  Call call = prepare(KERNEL_loop_add, 0, LENGTH, LENGTH, BOTH_WAYS);
  call_pass_resident(&call, 0, sums, sizeof(double), HYB_BUFFER_WRITTEN);
  for (int round = 1; round <= 2; round++) {
    assert_ok(run(&call));
    assert_overlapped(true);
    assert_ok(hyb_resident_use_host(sums));
    memcpy(first, sums->host, LENGTH * sizeof(double));
    assert_line(0, LENGTH, 0, round);
  }
  hyb_resident_destroy(sums);
}

TEST(an_array_passed_twice_is_sliced_only_if_both_parameters_are) {
  Call call = prepare(KERNEL_loop_add, 0, LENGTH, LENGTH, BOTH_WAYS);
  call_pass(&call, 0, second, LENGTH, sizeof *second, BOTH_WAYS);
  call.buffers[1] = (HybBuffer){0};
  call.passes_first_twice = true;
  assert_ok(run(&call));
  assert_overlapped(true);
  for (int32_t i = 0; i < LENGTH; i++) assert_true(second[i] == 2.0 * i);

  /* The first half, which is filled, takes the second, which must be uploaded. */
  call.kernel = KERNEL_loop_reverse;
  call.arguments.to = LENGTH / 2;
  assert_ok(run(&call));
  assert_overlapped(false);
  for (int32_t i = 0; i < LENGTH / 2; i++) assert_true(second[i] == 2.0 * (LENGTH - 1 - i));
}

TEST(an_array_that_is_also_reached_another_way_is_not) {
  Call call = prepare(KERNEL_loop_widen, 0, LENGTH, LENGTH, BOTH_WAYS);
  void *field = NULL;
  HybBuffer buffers[] = {
      call.buffers[0], call.buffers[1], {.host = (void *)&field, .size = sizeof field, .flags = READ_ONLY}};
  const HybRelocation relocations[] = {{HYB_IN_ARGUMENTS, 0, offsetof(TestArguments, first), 0},
                                       {HYB_IN_ARGUMENTS, 1, offsetof(TestArguments, second), 0},
                                       {2, 0, 0, 0}};
  HybLaunch launch = {.satellite = satellite,
                      .arguments = &call.arguments,
                      .buffers = buffers,
                      .buffer_count = 3,
                      .relocations = relocations,
                      .relocation_count = 3,
                      .statics_buffer = HYB_NO_BUFFER,
                      .entry_point = KERNEL_loop_widen,
                      .flags = HYB_LAUNCH_DEFAULT_SHAPE};
  if (last.known) double_counts()->uploaded_bytes = 0;
  assert_ok(hyb_launch(&launch, &call.result));
  if (last.known) assert_int_equal(double_counts()->uploaded_bytes, INT64_C(12) * LENGTH + 8);
  assert_line(0, LENGTH, 0, 1);
}

TEST(a_filled_array_needs_no_upload_if_the_loop_covers_it) {
  enum { MIDDLING = 100000 };
  static const int32_t lengths[] = {SHORT, MIDDLING};
  for (size_t i = 0; i < COUNT_OF(lengths); i++) {
    int32_t length = lengths[i];
    Call call = prepare(KERNEL_loop_widen, 0, length, length, BOTH_WAYS);
    assert_ok(run(&call));
    assert_copied(INT64_C(4) * length, INT64_C(8) * length);
    assert_line(0, length, 0, 1);

    call = prepare(KERNEL_loop_widen, 1, length - 1, length, BOTH_WAYS);
    assert_ok(run(&call));
    if (last.known && length == MIDDLING) assert_in_range(last.uploaded, 4 * length, 4 * length + 512);
    assert_line(0, 1, UNTOUCHED, 0);
    assert_line(1, length - 1, 0, 1);
    assert_line(length - 1, length, UNTOUCHED, 0);
  }
}

static void assert_old_or_right(int32_t length, int32_t bad, double base) {
  for (int32_t i = 0; i < length; i++) assert_true(first[i] == UNTOUCHED || (i != bad && first[i] == base + i));
}

TEST(after_a_fault_each_element_is_old_or_right) {
  static const int32_t lengths[] = {SHORT, 100000, LENGTH};
  for (size_t i = 0; i < COUNT_OF(lengths); i++) {
    int32_t length = lengths[i];
    int32_t bad = length / 2;
    Call call = prepare(KERNEL_loop_add, 0, length, length, BOTH_WAYS);
    second[bad] = -1;
    assert_int_equal(run(&call), HYB_FAULTED);
    assert_int_equal(call.result.fault.kind, HYB_FAULT_THROW);
    assert_int_equal(call.result.fault.values[0], bad);
    assert_old_or_right(length, bad, UNTOUCHED);

    /* Here the device's memory never had the old values. */
    call = prepare(KERNEL_loop_widen, 0, length, length, BOTH_WAYS);
    call_pass(&call, 1, integers, bad, sizeof *integers, READ_ONLY);
    assert_int_equal(run(&call), HYB_FAULTED);
    assert_old_or_right(length, bad, 0);
    assert_line(bad, length, UNTOUCHED, 0);

    call = prepare(KERNEL_loop_add, 0, length, length, BOTH_WAYS);
    assert_ok(run(&call));
    assert_line(0, length, UNTOUCHED, 1);
  }
}

int run_overlap_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(large_sliced_arrays_overlap_in_any_shape),
      cmocka_unit_test(little_work_a_heap_or_pinned_memory_do_not),
      cmocka_unit_test(only_the_range_travels),
      cmocka_unit_test(the_range_may_pass_the_arrays_ends),
      cmocka_unit_test(other_buffers_go_whole),
      cmocka_unit_test(a_resident_array_takes_part),
      cmocka_unit_test(an_array_passed_twice_is_sliced_only_if_both_parameters_are),
      cmocka_unit_test(an_array_that_is_also_reached_another_way_is_not),
      cmocka_unit_test(a_filled_array_needs_no_upload_if_the_loop_covers_it),
      cmocka_unit_test(after_a_fault_each_element_is_old_or_right),
  };
  return cmocka_run_group_tests(tests, create_arrays, free_arrays);
}
