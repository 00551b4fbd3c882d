/* gpus_test.c: resident arrays and recordings on the three GPUs of the driver's double. */
#include "harness.h"

#include <pthread.h>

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

int run_gpu_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_the_chosen_gpu_is_used),
      cmocka_unit_test(each_gpu_sees_what_the_others_and_the_host_wrote),
      cmocka_unit_test(gpus_that_only_read_an_array_each_get_it_once),
      cmocka_unit_test(a_recording_replays_on_this_threads_gpu),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
