/* recording_test.c: launches that are recorded once and replayed. */
#include "harness.h"

enum { LENGTH = RESIDENT_LENGTH };

static HybRecording *recording;
static HybResident *a;
static HybResident *b;
static HybFault fault;

static int set_up(__attribute__((unused)) void **state) {
  a = new_resident();
  b = new_resident();
  write_host(b, 0, 1);
  return hyb_recording_create(&recording) != HYB_OK;
}

static int tear_down(__attribute__((unused)) void **state) {
  hyb_recording_destroy(recording);
  hyb_resident_destroy(a);
  hyb_resident_destroy(b);
  return 0;
}

static HybStatus record(Call call) {
  call.recording = recording;
  return call_run(&call);
}

static HybStatus replay(void *stream) {
  HybSatellite *faulted = NULL;
  HybStatus status = hyb_recording_replay(recording, stream, &faulted, &fault);
  if (status == HYB_FAULTED) assert_ptr_equal(faulted, satellite);
  return status;
}

/* Each replay takes two steps of Fibonacci's sequence. */
static void record_steps(void) {
  assert_ok(record(resident_sum(a, b, LENGTH)));
  assert_ok(record(resident_sum(b, a, LENGTH)));
}

TEST(replays_in_order_and_follows_the_newer_side) {
  assert_ok(replay(NULL));
  record_steps();
  assert_true(read_host(a, 0) == 0);
  for (int round = 0; round < 3; round++) assert_ok(replay(NULL));
  assert_true(read_host(a, 0) == 8 && read_host(b, 0) == 13);
  write_host(a, 0, 100);
  assert_ok(replay(NULL));
  assert_true(read_host(a, 0) == 113 && read_host(b, 0) == 126);
  assert_ok(record(resident_sum(a, a, 1)));
  assert_ok(replay(NULL));
  assert_true(read_host(a, 0) == 478);
}

TEST(a_replay_on_a_stream_is_one_call_of_the_driver) {
  void *stream = NULL;
  assert_int_equal(hyb_cuda_stream_create(&stream), 0);
  record_steps();
  assert_ok(replay(NULL));
  assert_ok(replay(stream));
  CudaDoubleCounts *counts = satellite_is_cuda() ? double_counts() : NULL;
  if (counts != NULL)
    counts->graph_launches = counts->graphs_made = counts->waits = counts->copies = counts->allocations = 0;
  assert_ok(replay(stream));
  if (counts != NULL) {
    assert_int_equal(counts->graph_launches, 1);
    assert_int_equal(counts->graphs_made + counts->waits + counts->copies + counts->allocations, 0);
  }
  assert_true(read_host(b, 0) == 13);
  assert_int_equal(hyb_cuda_stream_destroy(stream), 0);
}

TEST(follows_memory_that_moves) {
  void *memory = NULL;
  assert_int_equal(hyb_cuda_malloc(&memory, LENGTH * sizeof(double)), 0);
  record_steps();
  assert_ok(replay(NULL));
  write_host(a, 0, 10);
  hyb_resident_adopt_device(a, memory);
  assert_ok(replay(NULL));
  assert_true(read_host(a, 0) == 12);
  assert_int_equal(hyb_cuda_free(memory), 0);
}

TEST(other_buffers_keep_the_bytes_that_they_had) {
  double terms[] = {5, 7};
  Call call = resident_sum(a, b, 2);
  call_pass(&call, 1, terms, 2, sizeof *terms, READ_ONLY);
  assert_ok(record(call));
  terms[1] = 1000;
  assert_ok(record(call));
  terms[1] = -1;
  for (int round = 0; round < 2; round++) assert_ok(replay(NULL));
  assert_true(read_host(a, 0) == 20 && read_host(a, 1) == 2014);
}

TEST(a_kernel_that_must_wait_runs_between_graphs) {
  HybResident *copy = new_resident();
  Call rotation = {.kernel = KERNEL_rotate, .arguments = {.count = 2, .choice = 7}};
  call_pass_resident(&rotation, 0, a, sizeof(int32_t), HYB_BUFFER_WRITTEN);
  call_pass_resident(&rotation, 1, copy, sizeof(int32_t), HYB_BUFFER_WRITTEN);
  assert_ok(record(resident_sum(a, b, 1)));
  assert_ok(record(rotation));
  assert_ok(record(resident_sum(a, a, LENGTH)));
  assert_ok(replay(NULL));
  assert_true(read_host(a, 0) == 0 && read_host(a, LENGTH - 1) == 2);
  hyb_resident_destroy(copy);
}

TEST(faults_arrive_at_each_replay) {
  void *stream = NULL;
  HybSatellite *faulted = NULL;
  assert_int_equal(hyb_cuda_stream_create(&stream), 0);
  record_steps();
  assert_ok(record(resident_sum(a, b, LENGTH + 1)));
  for (int round = 0; round < 2; round++) {
    fault = (HybFault){0};
    assert_int_equal(replay(NULL), HYB_FAULTED);
    assert_true(fault.kind == HYB_FAULT_INDEX && fault.values[0] == LENGTH);
  }
  assert_true(adds_rightly(KERNEL_add, 100, (HybShape){0}));
  for (int round = 0; round < 2; round++) {
    assert_int_equal(replay(stream), satellite_is_cuda() ? HYB_OK : HYB_FAULTED);
    assert_int_equal(hyb_cuda_stream_synchronize(stream), 0);
    assert_int_equal(hyb_take_deferred_fault(&faulted, &fault), satellite_is_cuda() ? HYB_FAULTED : HYB_OK);
  }
  assert_int_equal(hyb_cuda_stream_destroy(stream), 0);
}

TEST(refuses_what_must_come_back_to_the_host) {
  double sums[1] = {0};
  Call call = resident_sum(a, b, 1);
  call_pass(&call, 0, sums, 1, sizeof *sums, BOTH_WAYS);
  assert_int_equal(record(call), HYB_ERROR_ARGUMENT);
  assert_message_has("cannot record Tests.add: it may write buffer 0, which is not resident");
  assert_int_equal(record((Call){.kernel = KERNEL_print}), HYB_ERROR_ARGUMENT);
  assert_message_has("cannot record Tests.print: it formats text");
  call = resident_sum(a, b, 1);
  call.shape = row(-1, 32, 0);
  assert_ok(record(call));
  for (int round = 0; round < 2; round++) assert_int_equal(replay(NULL), HYB_ERROR_SHAPE);
}

#define RECORDING_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int run_recording_tests(void) {
  const struct CMUnitTest tests[] = {
      RECORDING_TEST(replays_in_order_and_follows_the_newer_side),
      RECORDING_TEST(a_replay_on_a_stream_is_one_call_of_the_driver),
      RECORDING_TEST(follows_memory_that_moves),
      RECORDING_TEST(other_buffers_keep_the_bytes_that_they_had),
      RECORDING_TEST(a_kernel_that_must_wait_runs_between_graphs),
      RECORDING_TEST(faults_arrive_at_each_replay),
      RECORDING_TEST(refuses_what_must_come_back_to_the_host),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
