/* gpus_test.c: resident arrays and recordings among the three GPUs of the driver's double, and among threads. */
#include "harness.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { GPUS = 3 };

static HybStatus add_on(int32_t gpu, HybResident *a, HybResident *b) {
  int32_t previous = hyb_exchange_device(gpu);
  Call call = resident_sum(a, b, RESIDENT_LENGTH);
  HybStatus status = call_run(&call);
  hyb_exchange_device(previous);
  return status;
}

TEST(only_the_chosen_gpu_is_used) {
  int32_t chosen = -1;
  assert_int_equal(hyb_exchange_device(GPUS), -1);
  assert_int_equal(hyb_exchange_device(2), 0);
  assert_true(adds_rightly(KERNEL_add, 1000000, (HybShape){0}));
  assert_int_equal(hyb_exchange_device(0), 2);
  assert_int_equal(hyb_cuda_get_device(&chosen), 0);
  assert_int_equal(chosen, 0);
}

TEST(a_staged_kernel_gives_way_only_to_a_display) {
  for (int32_t gpu = 0; gpu < GPUS; gpu++) {
    int32_t values[5] = {0};
    Call call = {.kernel = KERNEL_give_way};
    call_pass(&call, 0, values, 5, sizeof *values, BOTH_WAYS);
    int64_t launches = double_counts()->launches;
    int32_t previous = hyb_exchange_device(gpu);
    assert_ok(call_run(&call));
    hyb_exchange_device(previous);
    assert_int_equal(double_counts()->launches - launches, gpu == DOUBLE_DISPLAY_GPU ? 6 : 1);
    for (int32_t i = 0; i < 5; i++) assert_int_equal(values[i], i + 1);
  }
}

TEST(each_gpu_sees_what_the_others_and_the_host_wrote) {
  HybResident *a = new_resident();
  HybResident *b = new_resident();
  assert_ok(add_on(1, a, b));
  write_host(b, 0, 1);
  for (int32_t round = 0; round < 2 * GPUS; round++) assert_ok(add_on(round % GPUS, a, b));
  assert_ok(add_on(1, b, a));
  assert_ok(add_on(0, a, b));
  assert_ok(add_on(2, a, b));
  assert_true(read_host(a, 0) == 20);
  write_host(b, 0, 100);
  for (int32_t gpu = 0; gpu < GPUS; gpu++) assert_ok(add_on(gpu, a, b));
  assert_ok(hyb_resident_refresh_host(a));
  assert_true(read_host(a, 0) == 320 && read_host(a, 1) == 0);

  int64_t bytes = double_counts()->device_bytes;
  hyb_resident_destroy(a);
  hyb_resident_destroy(b);
  assert_int_equal(bytes - double_counts()->device_bytes, sizeof(double) * RESIDENT_LENGTH * 2 * GPUS);
}

typedef struct {
  int32_t gpu;
  HybResident *sums, *terms;
  bool right;
} Share;

static void *add_repeatedly(void *argument) {
  Share *share = argument;
  for (int round = 0; round < 20; round++) share->right &= add_on(share->gpu, share->sums, share->terms) == HYB_OK;
  return NULL;
}

TEST(gpus_that_only_read_an_array_each_get_it_once) {
  HybResident *terms = new_resident();
  write_host(terms, 9, 2);
  pthread_t threads[GPUS];
  Share shares[GPUS];
  double_counts()->uploaded_bytes = 0;
  for (int32_t gpu = 0; gpu < GPUS; gpu++) {
    shares[gpu] = (Share){gpu, new_resident(), terms, true};
    assert_int_equal(pthread_create(&threads[gpu], NULL, add_repeatedly, &shares[gpu]), 0);
  }
  for (int32_t gpu = 0; gpu < GPUS; gpu++) {
    pthread_join(threads[gpu], NULL);
    assert_true(shares[gpu].right && read_host(shares[gpu].sums, 9) == 40);
    hyb_resident_destroy(shares[gpu].sums);
  }
  assert_int_equal(double_counts()->uploaded_bytes, GPUS * terms->size);
  hyb_resident_destroy(terms);
}

TEST(a_recording_replays_on_this_threads_gpu) {
  HybResident *a = new_resident();
  write_host(a, 0, 1);
  Call call = resident_sum(a, a, 1);
  assert_ok(hyb_recording_create(&call.recording));
  assert_ok(call_run(&call));
  for (int32_t gpu = GPUS - 1; gpu >= 0; gpu--) {
    HybSatellite *faulted = NULL;
    hyb_exchange_device(gpu);
    assert_ok(hyb_recording_replay(call.recording, NULL, &faulted, &call.result.fault));
    assert_ok(add_on(1, a, a));
  }
  assert_true(read_host(a, 0) == 64);
  hyb_recording_destroy(call.recording);
  hyb_resident_destroy(a);
}

static CUcontext current_context(void) {
  return ((CUcontext(*)(void))double_symbol("double_context"))();
}

static bool changed_context(const char *step, CUcontext before) {
  bool changed = current_context() != before;
  if (changed) print_error("%s changed the context\n", step);
  assert_int_equal(hyb_cuda_set_device(0), 0);
  return changed;
}

/* Other CUDA libraries work on the GPU whose context is current. */
TEST(what_belongs_to_another_gpu_leaves_this_threads_current) {
  HybResident *a = new_resident();
  HybSatellite *faulted = NULL;
  HybFault fault;
  Call call = resident_sum(a, a, RESIDENT_LENGTH + 1);
  hyb_exchange_device(1);
  assert_int_equal(hyb_cuda_stream_create(&call.stream), 0);
  assert_ok(hyb_recording_create(&call.recording));
  assert_ok(call_run(&call));
  assert_ok(hyb_recording_replay(call.recording, call.stream, &faulted, &fault));
  assert_int_equal(hyb_cuda_stream_destroy(call.stream), 0);
  hyb_exchange_device(0);
  CUcontext own = current_context();
  assert_int_equal(hyb_take_deferred_fault(&faulted, &fault), HYB_FAULTED);
  int changes = changed_context("taking a fault", own);
  write_host(a, 0, 1);
  changes += changed_context("a download", own);
  assert_ok(hyb_resident_use_device(a));
  changes += changed_context("an upload", own);
  hyb_recording_destroy(call.recording);
  changes += changed_context("destroying a recording", own);
  hyb_resident_destroy(a);
  changes += changed_context("destroying an array", own);
  assert_int_equal(changes, 0);
}

static HybResident *counter;
static pthread_t launcher;

static void *double_the_counter(__attribute__((unused)) void *argument) {
  Call call = resident_sum(counter, counter, 1);
  call_run(&call);
  return NULL;
}

/* The download has its bytes when it waits for its stream. */
static void launch_within_the_download(const char *symbol) {
  if (strcmp(symbol, "cuStreamSynchronize") != 0) return;
  ((CudaDoubleFailure *)double_symbol("cuda_double_failure"))->last = 0;
  assert_int_equal(pthread_create(&launcher, NULL, double_the_counter, NULL), 0);
  usleep(200000); /* for it to launch and mark the array, unless it must wait for us */
}

TEST(a_download_hides_no_launch_of_another_thread) {
  assert_ok(hyb_resident_create(sizeof(double), &counter));
  write_host(counter, 0, 1);
  double_the_counter(NULL);
  /* Calls that "fail" with success only tell us of them. */
  CudaDoubleFailure *failure = double_symbol("cuda_double_failure");
  failure->on_failure = launch_within_the_download;
  failure->last = INT64_MAX;
  assert_ok(hyb_resident_use_host(counter));
  pthread_join(launcher, NULL);
  assert_true(read_host(counter, 0) == 4);
  hyb_resident_destroy(counter);
}

int run_gpu_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_the_chosen_gpu_is_used),
      cmocka_unit_test(a_staged_kernel_gives_way_only_to_a_display),
      cmocka_unit_test(each_gpu_sees_what_the_others_and_the_host_wrote),
      cmocka_unit_test(gpus_that_only_read_an_array_each_get_it_once),
      cmocka_unit_test(a_recording_replays_on_this_threads_gpu),
      cmocka_unit_test(what_belongs_to_another_gpu_leaves_this_threads_current),
      cmocka_unit_test(a_download_hides_no_launch_of_another_thread),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
