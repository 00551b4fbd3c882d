/* loading_test.c: which satellites and settings are refused, and in what words. */
#include "harness.h"

#include <stdlib.h>

static void assert_not_loaded(const char *path, const char *flavor, const char *cause) {
  HybSatellite *loaded = satellite;
  assert_int_equal(hyb_satellite_load(path, flavor, &loaded), HYB_ERROR_LOAD);
  assert_null(loaded);
  assert_message_has(path);
  assert_message_has(cause);
}

TEST(loads_a_file_once) {
  HybSatellite *again = NULL;
  assert_ok(hyb_satellite_load(satellite_path, "OMP", &again));
  assert_ptr_equal(again, satellite);
  assert_int_equal(hyb_satellite_manifest(again)->entry_point_count, KERNEL_COUNT);
}

/* The test runs in the folder of the satellites. */
TEST(refuses_the_wrong_file) {
  assert_not_loaded("no such folder/Tests_OMP.dll", NULL, "cannot load");
  assert_not_loaded("cuda-double/libcuda.so.1", NULL, "not a Hybridizer satellite");
  assert_not_loaded("Future_OMP.dll", NULL, "version 999");
  assert_message_has("rebuild");
  assert_not_loaded("Hollow_OMP.dll", NULL, "lacks the code of Tests.add");
  assert_not_loaded(satellite_path, "CUDA", "flavor OMP, not CUDA");
  assert_true(adds_rightly(KERNEL_add, 10, (HybShape){0}));
}

TEST(refuses_a_stale_satellite) {
  assert_ok(hyb_satellite_check_assembly(satellite, "Tests", TEST_MVID, "bin/Tests.dll"));
  static const char *const names[] = {"Tests", "Other"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const char *mvid = "ffffffff-0000-4000-8000-123456789abc";
    assert_int_equal(hyb_satellite_check_assembly(satellite, names[i], mvid, "my %s/Tests.dll"), HYB_ERROR_STALE);
    assert_message_has("stale");
    assert_message_has(satellite_path);
    assert_message_has("my %s/Tests.dll");
  }
}

int run_loading_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(loads_a_file_once),
      cmocka_unit_test(refuses_the_wrong_file),
      cmocka_unit_test(refuses_a_stale_satellite),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The double's GPU is sm_61 here, older than any that a satellite can be built for. */
TEST(names_the_built_and_the_actual_architecture) {
  assert_int_equal(hyb_satellite_prepare(satellite), HYB_ERROR_ARCHITECTURE);
  Call call = {.kernel = KERNEL_add};
  assert_int_equal(call_run(&call), HYB_ERROR_ARCHITECTURE);
  assert_message_has(satellite_path);
  assert_message_has(hyb_satellite_manifest(satellite)->architectures);
  assert_message_has("is sm_61");
}

int run_architecture_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(names_the_built_and_the_actual_architecture)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

TEST(a_cuda_launch_needs_a_gpu) {
  assert_int_equal(hyb_find_gpu(), HYB_ERROR_NO_DEVICE);
  assert_true(hyb_device_is_stand_in());
  Call call = {.kernel = KERNEL_add};
  assert_int_equal(call_run(&call), HYB_ERROR_NO_DEVICE);
  assert_message_has("no GPU");
}

int run_no_gpu_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_cuda_launch_needs_a_gpu)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The driver here has none of the functions. */
TEST(an_old_driver_counts_as_no_gpu) {
  Call call = {.kernel = KERNEL_add};
  assert_int_equal(call_run(&call), HYB_ERROR_NO_DEVICE);
  assert_message_has("the CUDA driver lacks cu");
  assert_true(hyb_device_is_stand_in());
}

int run_old_driver_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(an_old_driver_counts_as_no_gpu)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

TEST(a_bad_setting_is_an_error) {
  assert_int_equal(setenv("HYBRIDIZER_HEAP_BYTES", "2GB", 1), 0);
  assert_int_equal(hyb_satellite_load(satellite_path, NULL, &satellite), HYB_ERROR_ARGUMENT);
  assert_message_has("HYBRIDIZER_HEAP_BYTES is \"2GB\"");
}

int run_bad_setting_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_bad_setting_is_an_error)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
