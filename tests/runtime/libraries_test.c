/* libraries_test.c: calls of cuBLAS and cuFFT, on cuda-double/libraries.c. It lies where pip puts CUDA 12's. */
#include "harness.h"

#include <dlfcn.h>
#include <hybridizer/libraries.h>

static int count_in(const char *file, const char *name) {
  void *library = dlopen(file, RTLD_NOW);
  assert_non_null(library);
  return *(_Atomic int *)dlsym(library, name);
}

static HybMatrix matrix(HybResident *resident, int32_t first, int32_t rows, int32_t columns, int32_t row_stride) {
  return (HybMatrix){resident, first * (int64_t)sizeof(double), HYB_ELEMENT_DOUBLE, rows, columns, row_stride};
}

static HybLibraryCall transform(HybResident *resident, int32_t columns) {
  HybMatrix values = {resident, 0, HYB_ELEMENT_COMPLEX_DOUBLE, 1, columns, columns};
  return (HybLibraryCall){.operation = HYB_LIBRARY_FFT_ROWS, .first = values, .result = values};
}

static bool is_served(HybLibraryCall call, void *stream) {
  int32_t answer = -1;
  assert_ok(hyb_library_run(&call, stream, &answer));
  return answer == 1;
}

TEST(products_are_by_rows_and_replay_between_launches) {
  HybResident *x = new_resident(), *y = new_resident();
  for (int32_t i = 0; i < 16; i++) write_host(x, i, i);
  /* (1 2 3; 5 6 7) times the transpose of (8 9 10), added to y[0] and y[4]. */
  HybLibraryCall product = {.flags = HYB_LIBRARY_TRANSPOSE_SECOND,
                            .first = matrix(x, 1, 2, 3, 4),
                            .second = matrix(x, 8, 1, 3, 4),
                            .result = matrix(y, 0, 2, 1, 4),
                            .alpha = 1,
                            .beta = 1};
  assert_true(is_served(product, NULL));
  assert_true(read_host(y, 0) == 56 && read_host(y, 4) == 164);

  Call add = resident_sum(y, x, 16);
  assert_ok(hyb_recording_create(&add.recording));
  assert_ok(call_run(&add));
  assert_ok(hyb_recording_add_library_call(add.recording, &product));
  assert_ok(call_run(&add));
  HybSatellite *faulted = NULL;
  HybFault fault;
  assert_ok(hyb_recording_replay(add.recording, NULL, &faulted, &fault));
  assert_true(read_host(y, 4) == 2 * 164 + 2 * 4);
  assert_int_equal(count_in(CUBLAS_DOUBLE, "library_double_made"), 1);
  hyb_recording_destroy(add.recording);
  hyb_resident_destroy(x);
  hyb_resident_destroy(y);
}

TEST(plans_are_kept_within_a_bound) {
  HybResident *x = new_resident();
  void *stream = NULL;
  assert_int_equal(hyb_cuda_stream_create(&stream), 0);
  write_host(x, 0, 5);
  assert_false(is_served(transform(x, 13), stream));
  for (int32_t columns = 100; columns < 141; columns++) assert_true(is_served(transform(x, columns), stream));
  assert_true(read_host(x, 0) == -5);
  assert_int_equal(count_in(CUFFT_DOUBLE, "library_double_alive"), 32);

  int made = count_in(CUFFT_DOUBLE, "library_double_made");
  int64_t waits = double_counts()->waits;
  assert_true(is_served(transform(x, 140), stream));
  assert_int_equal(count_in(CUFFT_DOUBLE, "library_double_made"), made);
  assert_int_equal(double_counts()->waits, waits);
  /* Another stream, and another GPU, need plans of their own. */
  assert_true(is_served(transform(x, 140), NULL));
  assert_int_equal(hyb_cuda_set_device(1), 0);
  assert_true(is_served(transform(x, 140), NULL));
  assert_int_equal(count_in(CUFFT_DOUBLE, "library_double_made"), made + 2);
  assert_true(read_host(x, 0) == 5);
  hyb_library_trim();
  assert_int_equal(hyb_cuda_set_device(0), 0);
  hyb_library_trim();
  assert_int_equal(count_in(CUFFT_DOUBLE, "library_double_alive"), 0);
  assert_int_equal(hyb_cuda_stream_destroy(stream), 0);
  hyb_resident_destroy(x);
}

TEST(large_work_areas_go_back_and_failures_are_reported) {
  HybResident *x = new_resident();
  assert_true(is_served(transform(x, 2), NULL));
  assert_ok(hyb_trim_memory());
  int64_t before = double_counts()->device_bytes;
  HybLibraryCall call = transform(x, 20000);
  assert_true(is_served(call, NULL));
  assert_ok(hyb_trim_memory());
  assert_int_equal(double_counts()->device_bytes, before);

  call.first.element = call.result.element = HYB_ELEMENT_COMPLEX_FLOAT;
  assert_int_equal(hyb_library_run(&call, NULL, NULL), HYB_ERROR_DEVICE);
  assert_message_has("cuFFT failed with status 13");
  hyb_resident_destroy(x);
}

int run_library_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(products_are_by_rows_and_replay_between_launches),
                                     cmocka_unit_test(plans_are_kept_within_a_bound),
                                     cmocka_unit_test(large_work_areas_go_back_and_failures_are_reported)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
