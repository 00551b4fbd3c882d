/* harness.c: usage: runtime_test SUITE SATELLITE [--needs-gpu] */
#include "harness.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 77 };

HybSatellite *satellite;
const char *satellite_path;

bool satellite_is_cuda(void) {
  return strcmp(hyb_satellite_manifest(satellite)->flavor, "CUDA") == 0;
}

void *double_symbol(const char *name) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  return library != NULL ? dlsym(library, name) : NULL;
}

CudaDoubleCounts *double_counts(void) {
  return double_symbol("cuda_double_counts");
}

bool message_has(const char *text) {
  return strstr(hyb_last_message(), text) != NULL;
}

void *new_array(size_t length, size_t element_size) {
  void *array = calloc(length + 1, element_size);
  if (array == NULL) abort();
  return array;
}

void call_pass(Call *call, int index, void *host, int32_t length, size_t element_size, int32_t flags) {
  (index == 0 ? &call->arguments.first : &call->arguments.second)->length = length;
  call->buffers[index] = (HybBuffer){.host = host, .size = length * (int64_t)element_size, .flags = flags};
}

void call_pass_resident(Call *call, int index, HybResident *resident, size_t element_size, int32_t flags) {
  call_pass(call, index, NULL, (int32_t)(resident->size / (int64_t)element_size), element_size, flags);
  call->buffers[index].resident = resident;
}

HybStatus call_run(Call *call) {
  const HybRelocation relocations[] = {
      {HYB_IN_ARGUMENTS, 0, offsetof(TestArguments, first), 0},
      {HYB_IN_ARGUMENTS, call->passes_first_twice ? 0 : 1, offsetof(TestArguments, second), 0}};
  if (call->passes_first_twice) call->arguments.second = call->arguments.first;
  bool has_shape = call->shape.grid[0] != 0 || call->shape.block[0] != 0;
  HybLaunch launch = {.satellite = call->satellite != NULL ? call->satellite : satellite,
                      .stream = call->stream,
                      .arguments = &call->arguments,
                      .buffers = call->buffers,
                      .buffer_count = 2,
                      .relocations = relocations,
                      .relocation_count = 2,
                      .statics_buffer = HYB_NO_BUFFER,
                      .entry_point = (int32_t)call->kernel,
                      .flags = call->flags | (has_shape ? 0 : HYB_LAUNCH_DEFAULT_SHAPE),
                      .shape = call->shape};
  return call->recording != NULL ? hyb_recording_add(call->recording, &launch) : hyb_launch(&launch, &call->result);
}

bool adds_rightly(TestKernel kernel, int32_t length, HybShape shape) {
  double *a = new_array((size_t)length, sizeof *a);
  double *b = new_array((size_t)length, sizeof *b);
  for (int32_t i = 0; i < length; i++) {
    a[i] = i;
    b[i] = length + 0.5 * i;
  }
  Call call = {.kernel = kernel, .arguments.count = length, .shape = shape};
  call_pass(&call, 0, a, length, sizeof *a, BOTH_WAYS);
  call_pass(&call, 1, b, length, sizeof *b, READ_ONLY);
  bool right = call_run(&call) == HYB_OK && a[length] == 0;
  for (int32_t i = 0; i < length; i++) right = right && a[i] == length + 1.5 * i;
  free(a);
  free(b);
  return right;
}

HybResident *new_resident(void) {
  HybResident *resident = NULL;
  assert_ok(hyb_resident_create(RESIDENT_LENGTH * sizeof(double), &resident));
  return resident;
}

double read_host(HybResident *resident, int32_t index) {
  assert_ok(hyb_resident_use_host(resident));
  return ((double *)resident->host)[index];
}

void write_host(HybResident *resident, int32_t index, double value) {
  assert_ok(hyb_resident_use_host(resident));
  ((double *)resident->host)[index] = value;
  resident->status = HYB_RESIDENT_DEVICE_NEEDS_REFRESH;
}

Call resident_sum(HybResident *a, HybResident *b, int32_t count) {
  Call call = {.kernel = KERNEL_add, .arguments.count = count};
  call_pass_resident(&call, 0, a, sizeof(double), HYB_BUFFER_WRITTEN);
  call_pass_resident(&call, 1, b, sizeof(double), 0);
  return call;
}

static const struct {
  const char *name;
  int (*run)(void);
  bool loads;
} suites[] = {
    {"loops", run_loop_tests, true},
    {"blocks", run_block_tests, true},
    {"services", run_service_tests, true},
    {"buffers", run_buffer_tests, true},
    {"stores", run_store_tests, true},
    {"turns", run_turn_tests, true},
    {"resident", run_resident_tests, true},
    {"device", run_device_tests, true},
    {"small-heap", run_small_heap_tests, true},
    {"huge-array", run_huge_array_tests, true},
    {"cub-library", run_cub_library_tests, true},
    {"libraries", run_library_tests, true},
    {"loading", run_loading_tests, true},
    {"architecture", run_architecture_tests, true},
    {"no-gpu", run_no_gpu_tests, true},
    {"old-driver", run_old_driver_tests, true},
    {"bad-setting", run_bad_setting_tests, false},
    {"pool", run_pool_tests, true},
    {"shapes", run_shape_tests, true},
    {"overlap", run_overlap_tests, true},
    {"recording", run_recording_tests, true},
    {"gpus", run_gpu_tests, true},
    {"graphics", run_graphics_tests, true},
#ifndef _WIN32
    {"failures", run_failure_tests, false},
#endif
};

int main(int argc, char **argv) {
  if (argc > 3 && hyb_find_gpu() != HYB_OK) {
    printf("skipped: %s\n", hyb_last_message());
    return SKIPPED;
  }
  for (size_t i = 0; i < COUNT_OF(suites) && argc >= 3; i++) {
    if (strcmp(argv[1], suites[i].name) != 0) continue;
    satellite_path = argv[2];
    if (!suites[i].loads || hyb_satellite_load(satellite_path, NULL, &satellite) == HYB_OK) return suites[i].run() != 0;
    printf("%s\n", hyb_last_message());
    return 1;
  }
  printf("usage: runtime_test SUITE SATELLITE [--needs-gpu]\n");
  return 2;
}
