#include "scenarios.h"

#include "support/report.h"

#include <stdlib.h>

enum { SHORT = 100, CHUNKED = 140000, OVERLAPPED = 300000 };

void *scenario_stream;

static HybStatus add(TestKernel kernel, int32_t length, bool *is_right) {
  double *a = new_array((size_t)length, sizeof *a);
  double *b = new_array((size_t)length, sizeof *b);
  for (int32_t i = 0; i < length; i++) a[i] = b[i] = i;
  Call call = {.kernel = kernel, .arguments = {.to = length, .count = length}};
  call_pass(&call, 0, a, length, sizeof *a, BOTH_WAYS);
  call_pass(&call, 1, b, length, sizeof *b, READ_ONLY);
  HybStatus status = call_run(&call);
  *is_right = true;
  for (int32_t i = 0; i < length; i++) *is_right = *is_right && a[i] == 2.0 * i;
  free(a);
  free(b);
  return status;
}

HybStatus plain_scenario(bool *is_right) {
  return add(KERNEL_add, SHORT, is_right);
}

HybStatus chunked_scenario(bool *is_right) {
  return add(KERNEL_add, CHUNKED, is_right);
}

HybStatus overlapped_scenario(bool *is_right) {
  int64_t launches = double_counts()->launches;
  TRY(add(KERNEL_loop_add, OVERLAPPED, is_right));
  *is_right = *is_right && double_counts()->launches > launches + 1;
  return HYB_OK;
}

/* It uses the heap too. */
HybStatus staged_scenario(bool *is_right) {
  int32_t values[SHORT] = {0};
  Call call = {.kernel = KERNEL_staged_rows};
  call_pass(&call, 0, values, SHORT, sizeof *values, OUTPUT);
  TRY(call_run(&call));
  *is_right = true;
  for (int32_t i = 0; i < SHORT; i++) *is_right = *is_right && values[i] == SHORT - 1 - i;
  return HYB_OK;
}

HybStatus printing_scenario(bool *is_right) {
  Call call = {.kernel = KERNEL_print, .arguments = {.count = SHORT, .choice = -1}};
  TRY(call_run(&call));
  *is_right = call.result.output_size == (int64_t)SHORT * TEST_RECORD_BYTES;
  return HYB_OK;
}

/* `a` starts as zeros on the device, and `b` on the host with a 1 in front. */
typedef struct {
  HybResident *a, *b;
  HybRecording *recording;
} Residents;

static HybStatus create_residents(Residents *residents) {
  TRY(hyb_resident_create(RESIDENT_LENGTH * sizeof(double), &residents->a));
  TRY(hyb_resident_create(RESIDENT_LENGTH * sizeof(double), &residents->b));
  TRY(hyb_resident_use_host(residents->b));
  *(double *)residents->b->host = 1;
  return hyb_recording_create(&residents->recording);
}

static HybStatus with_residents(HybStatus (*use)(const Residents *, bool *), bool *is_right) {
  Residents residents = {0};
  HybStatus status = create_residents(&residents);
  if (status == HYB_OK) status = use(&residents, is_right);
  hyb_recording_destroy(residents.recording);
  hyb_resident_destroy(residents.a);
  hyb_resident_destroy(residents.b);
  return status;
}

static HybStatus check_sum(const Residents *residents, double sum, bool *is_right) {
  TRY(hyb_resident_use_host(residents->a));
  *is_right = *(double *)residents->a->host == sum;
  return HYB_OK;
}

static HybStatus launch_twice(const Residents *residents, bool *is_right) {
  Call call = resident_sum(residents->a, residents->b, RESIDENT_LENGTH);
  TRY(call_run(&call));
  TRY(call_run(&call));
  return check_sum(residents, 2, is_right);
}

HybStatus resident_scenario(bool *is_right) {
  return with_residents(launch_twice, is_right);
}

/* The second replay needs a new graph, of two launches. */
static HybStatus record_and_replay_twice(const Residents *residents, bool *is_right) {
  double ones[] = {1};
  Call call = resident_sum(residents->a, residents->b, 1);
  call.recording = residents->recording;
  for (int round = 0; round < 2; round++) {
    HybSatellite *faulted = NULL;
    HybFault fault;
    TRY(call_run(&call));
    TRY(hyb_recording_replay(residents->recording, NULL, &faulted, &fault));
    call_pass(&call, 1, ones, 1, sizeof *ones, READ_ONLY);
  }
  return check_sum(residents, 3, is_right);
}

HybStatus recorded_scenario(bool *is_right) {
  return with_residents(record_and_replay_twice, is_right);
}

/* The double has run the kernel when the launch returns. */
static HybStatus fault_on_a_stream(const Residents *residents, bool *is_right) {
  Call call = resident_sum(residents->a, residents->b, RESIDENT_LENGTH + 1);
  call.stream = scenario_stream;
  TRY(call_run(&call));
  HybSatellite *faulted = NULL;
  HybFault fault;
  HybStatus status = hyb_take_deferred_fault(&faulted, &fault);
  *is_right = status == HYB_FAULTED && fault.kind == HYB_FAULT_INDEX;
  return status == HYB_FAULTED ? HYB_OK : status;
}

HybStatus deferred_fault_scenario(bool *is_right) {
  return with_residents(fault_on_a_stream, is_right);
}
