/* harness.h: what the suites of the native runtime share. */
#ifndef TESTS_RUNTIME_HARNESS_H
#define TESTS_RUNTIME_HARNESS_H

#include "cuda-double/double.h"
#include "kernels.h"

#include <hybridizer/runtime.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define TEST(name) static void name(__attribute__((unused)) void **state)

enum {
  READ_ONLY = HYB_BUFFER_UPLOAD,
  BOTH_WAYS = HYB_BUFFER_UPLOAD | HYB_BUFFER_DOWNLOAD | HYB_BUFFER_WRITTEN,
};

/* The one named on the command line. */
extern HybSatellite *satellite;
extern const char *satellite_path;
bool satellite_is_cuda(void);

/* Null unless the driver is the double. */
void *double_symbol(const char *name);
CudaDoubleCounts *double_counts(void);

/* A launch of a test kernel: buffers[0] and buffers[1] become arguments.first and arguments.second. */
typedef struct {
  HybSatellite *satellite; /* null for the usual one */
  TestKernel kernel;
  int32_t flags; /* HybLaunchFlags, but for the shape */
  TestArguments arguments;
  HybBuffer buffers[2];
  HybShape shape; /* the default one if grid[0] and block[0] are 0 */
  void *stream;
  HybRecording *recording; /* if set, the launch is added to it instead */
  bool passes_first_twice;
  HybLaunchResult result;
} Call;

void call_pass(Call *call, int index, void *host, int32_t length, size_t element_size, int32_t flags);
void call_pass_resident(Call *call, int index, HybResident *resident, size_t element_size, int32_t flags);
HybStatus call_run(Call *call);

static inline HybShape row(int32_t blocks, int32_t threads, int32_t shared_bytes) {
  return (HybShape){{blocks, 1, 1}, {threads, 1, 1}, shared_bytes};
}

/* Zeroed, for the caller to free. */
void *new_array(size_t length, size_t element_size);

enum { RESIDENT_LENGTH = 70000 };

/* Of RESIDENT_LENGTH doubles. */
HybResident *new_resident(void);
double read_host(HybResident *resident, int32_t index);
void write_host(HybResident *resident, int32_t index, double value);

/* a[i] += b[i] for each i below `count`. */
Call resident_sum(HybResident *a, HybResident *b, int32_t count);

/* Whether `kernel` adds two arrays of `length` doubles rightly. Any thread may call it. */
bool adds_rightly(TestKernel kernel, int32_t length, HybShape shape);

#define assert_ok(call)                                                                                                \
  do {                                                                                                                 \
    if ((call) != HYB_OK) fail_msg("%s: %s", #call, hyb_last_message());                                               \
  } while (0)

#define assert_message_has(text)                                                                                       \
  do {                                                                                                                 \
    if (!message_has(text)) fail_msg("\"%s\" lacks \"%s\"", hyb_last_message(), text);                                 \
  } while (0)

bool message_has(const char *text);

/* Each gives the number of failures. */
int run_loop_tests(void);
int run_block_tests(void);
int run_service_tests(void);
int run_buffer_tests(void);
int run_store_tests(void);
int run_turn_tests(void);
int run_resident_tests(void);
int run_device_tests(void);
int run_small_heap_tests(void);
int run_huge_array_tests(void);
int run_loading_tests(void);
int run_cub_library_tests(void);
int run_library_tests(void);
int run_architecture_tests(void);
int run_no_gpu_tests(void);
int run_old_driver_tests(void);
int run_bad_setting_tests(void);
int run_overlap_tests(void);
int run_recording_tests(void);
int run_gpu_tests(void);
int run_pool_tests(void);
int run_shape_tests(void);
int run_graphics_tests(void);
int run_failure_tests(void);

#endif
