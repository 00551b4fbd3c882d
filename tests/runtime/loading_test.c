/* loading_test.c: which satellites and settings are refused, and in what words. */
#include "harness.h"
#include "system/platform.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { WHOLE = 1 << 30, NO_BYTE = -1 };

/* Copies up to `length` bytes, of which one may change. */
static void copy_file(const char *from, const char *to, long length, long changed_byte) {
  FILE *source = fopen(from, "rb"), *copy = fopen(to, "wb");
  if (source == NULL || copy == NULL) abort();
  for (long at = 0, byte = 0; at < length && (byte = getc(source)) != EOF; at++)
    (void)putc((int)byte ^ (at == changed_byte), copy);
  assert_int_equal(fclose(source) | fclose(copy), 0);
}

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
  assert_not_loaded("cuda-double/" SYSTEM_CUDA_DRIVER, NULL, "not a Hybridizer satellite");
  assert_not_loaded("cuda-double", NULL, "cannot load");
  assert_not_loaded("Hollow_OMP.dll", NULL, "lacks the code of Tests.add");
  assert_not_loaded(satellite_path, "CUDA", "flavor OMP, not CUDA");
  assert_true(adds_rightly(KERNEL_add, 10, (HybShape){0}));
}

/* tests/manifest tries every length and every byte. */
TEST(refuses_a_damaged_file) {
  copy_file(satellite_path, "Cut_OMP.dll", 5000, NO_BYTE);
  assert_not_loaded("Cut_OMP.dll", NULL, "ends too soon");
  copy_file("Foreign_CUDA.dll", "Changed_CUDA.dll", WHOLE, 3);
  assert_not_loaded("Changed_CUDA.dll", NULL, "damaged");
}

/* The loader would hand out the code that it has, whatever the file now holds. */
TEST(keeps_a_manifest_from_other_code) {
  copy_file(satellite_path, "Replaced_OMP.dll", WHOLE, NO_BYTE);
  char *path = realpath("Replaced_OMP.dll", NULL);
  assert_non_null(dlopen(path, RTLD_NOW));
  assert_int_equal(remove(path), 0);
  copy_file("Double_OMP.dll", path, WHOLE, NO_BYTE);
  assert_not_loaded(path, NULL, "is not the file's");
  free(path);
}

TEST(keeps_a_satellite_whose_file_is_replaced) {
  HybSatellite *first = NULL, *again = NULL;
  copy_file("Foreign_CUDA.dll", "Rebuilt_CUDA.dll", WHOLE, NO_BYTE);
  assert_ok(hyb_satellite_load("Rebuilt_CUDA.dll", "CUDA", &first));
  copy_file("Double_CUDA.dll", "Rebuilt_CUDA.dll", WHOLE, NO_BYTE);
  assert_ok(hyb_satellite_load("./Rebuilt_CUDA.dll", "CUDA", &again));
  assert_ptr_equal(again, first);
  assert_string_equal(hyb_satellite_manifest(again)->architectures, "sm_80 compute_80");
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
      cmocka_unit_test(refuses_a_damaged_file),
      cmocka_unit_test(keeps_a_manifest_from_other_code),
      cmocka_unit_test(keeps_a_satellite_whose_file_is_replaced),
      cmocka_unit_test(refuses_a_stale_satellite),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Whether CUB does the work for a copy of the satellite with this name. */
static bool runs_cub(const char *path) {
  copy_file(satellite_path, path, WHOLE, NO_BYTE);
  HybSatellite *copy = NULL;
  assert_ok(hyb_satellite_load(path, "CUDA", &copy));
  HybBuffer arrays[2] = {0};
  for (int i = 0; i < 2; i++) assert_ok(hyb_resident_create(sizeof(double), &arrays[i].resident));
  int32_t is_done = 0;
  assert_ok(hyb_run_cub(copy, "Copy", arrays, (int64_t[2]){0}, 1, NULL, NULL, &is_done));
  for (int i = 0; i < 2; i++) hyb_resident_destroy(arrays[i].resident);
  return is_done;
}

TEST(only_its_own_cub_library_runs) {
  enum { IN_PADDING = 2000 }; /* after the library's headers, so it would still load */
  copy_file("Double_CUDA.cub.so", "Same_CUDA.cub.so", WHOLE, NO_BYTE);
  assert_true(runs_cub("Same_CUDA.dll"));
  copy_file("Double_CUDA.cub.so", "Other_CUDA.cub.so", WHOLE, IN_PADDING);
  assert_false(runs_cub("Other_CUDA.dll"));
  copy_file("Double_CUDA.cub.so", "Short_CUDA.cub.so", 5000, NO_BYTE);
  assert_false(runs_cub("Short_CUDA.dll"));
  assert_false(runs_cub("Alone_CUDA.dll"));
}

int run_cub_library_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(only_its_own_cub_library_runs)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The double's GPU is sm_75 here, older than any that a satellite can be built for. */
TEST(names_the_built_and_the_actual_architecture) {
  assert_int_equal(hyb_satellite_prepare(satellite), HYB_ERROR_ARCHITECTURE);
  Call call = {.kernel = KERNEL_add};
  assert_int_equal(call_run(&call), HYB_ERROR_ARCHITECTURE);
  assert_message_has(satellite_path);
  assert_message_has(hyb_satellite_manifest(satellite)->architectures);
  assert_message_has("is sm_75");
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
