#include "scenarios.h"

#include <stdlib.h>

enum { SHORT = 100, CHUNKED = 140000, OVERLAPPED = 300000 };

void *scenario_stream;
double *scenario_pinned;

static HybStatus add_arrays(TestKernel kernel, double *a, double *b, int32_t length, bool *is_right) {
  for (int32_t i = 0; i < length; i++) a[i] = b[i] = i;
  Call call = {.kernel = kernel, .arguments = {.to = length, .count = length}};
  call_pass(&call, 0, a, length, sizeof *a, BOTH_WAYS);
  call_pass(&call, 1, b, length, sizeof *b, READ_ONLY);
  HybStatus status = call_run(&call);
  *is_right = true;
  for (int32_t i = 0; i < length; i++) *is_right = *is_right && a[i] == 2.0 * i;
  return status;
}

static HybStatus add(TestKernel kernel, int32_t length, bool *is_right) {
  double *both = new_array(2 * (size_t)length, sizeof *both);
  HybStatus status = add_arrays(kernel, both, both + length, length, is_right);
  free(both);
  return status;
}

HybStatus plain_scenario(bool *is_right) {
  return add(KERNEL_add, SHORT, is_right);
}

HybStatus chunked_scenario(bool *is_right) {
  return add(KERNEL_add, CHUNKED, is_right);
}

HybStatus pinned_scenario(bool *is_right) {
  return add_arrays(KERNEL_add, scenario_pinned, scenario_pinned + PINNED_LENGTH, PINNED_LENGTH, is_right);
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
  call_pass(&call, 0, values, SHORT, sizeof *values, BOTH_WAYS);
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

/* It is in blocks mode too. */
HybStatus recursive_scenario(bool *is_right) {
  int32_t depth = 0;
  Call call = {.kernel = KERNEL_recurse_blocks, .arguments.count = 3, .shape = row(1, 1, 0)};
  call_pass(&call, 0, &depth, 1, sizeof depth, BOTH_WAYS);
  TRY(call_run(&call));
  *is_right = depth == 3;
  return HYB_OK;
}

static HybStatus read_table(int32_t last, bool *is_right) {
  int32_t table[TEST_TABLE_LENGTH] = {[TEST_TABLE_LENGTH - 1] = last};
  int32_t results[2] = {0};
  HybArray statics = {.length = TEST_TABLE_LENGTH};
  TestArguments arguments = {.choice = TEST_TABLE_LENGTH - 1};
  HybBuffer buffers[] = {{.host = &statics, .size = sizeof statics, .flags = READ_ONLY},
                         {.host = table, .size = sizeof table, .flags = READ_ONLY},
                         {.host = results, .size = sizeof results, .flags = BOTH_WAYS}};
  const HybRelocation relocations[] = {{0, 1, 0, 0}, {HYB_IN_ARGUMENTS, 2, offsetof(TestArguments, first), 0}};
  HybLaunch launch = {.satellite = satellite,
                      .arguments = &arguments,
                      .buffers = buffers,
                      .buffer_count = COUNT_OF(buffers),
                      .relocations = relocations,
                      .relocation_count = COUNT_OF(relocations),
                      .entry_point = KERNEL_read_table,
                      .flags = HYB_LAUNCH_DEFAULT_SHAPE};
  HybLaunchResult result;
  TRY(hyb_launch(&launch, &result));
  *is_right = results[0] == last && results[1] == 1;
  return HYB_OK;
}

/* The table can change only if no launch, failed or not, still counts as its reader. */
HybStatus constant_scenario(bool *is_right) {
  TRY(read_table(5, is_right));
  return *is_right ? read_table(6, is_right) : HYB_OK;
}

/* `a` starts as zeros on the device, and `b` on the host with a 1 in front. */
typedef struct {
  HybResident *a, *b;
  HybRecording *recording;
} Residents;

static HybStatus create_residents(Residents *residents, int32_t length) {
  TRY(hyb_resident_create(length * sizeof(double), &residents->a));
  TRY(hyb_resident_create(length * sizeof(double), &residents->b));
  TRY(hyb_resident_use_host(residents->b));
  *(double *)residents->b->host = 1;
  return hyb_recording_create(&residents->recording);
}

static HybStatus with_residents(int32_t length, HybStatus (*use)(const Residents *, bool *), bool *is_right) {
  Residents residents = {0};
  HybStatus status = create_residents(&residents, length);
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
  return with_residents(RESIDENT_LENGTH, launch_twice, is_right);
}

/* On a stream of its own; then four rows with gaps between them. */
static HybStatus launch_and_fill(const Residents *residents, bool *is_right) {
  const int32_t element = 0x01020304;
  Call call = resident_sum(residents->a, residents->b, RESIDENT_LENGTH);
  call.flags |= HYB_LAUNCH_CONCURRENT;
  TRY(call_run(&call));
  int32_t is_done = 0;
  const HybPlace place = {.resident = residents->a, .row_stride = 4 * sizeof element};
  TRY(hyb_resident_fill(&place, &(HybExtent){2 * sizeof element, 4, 1}, &element, sizeof element, &is_done));
  TRY(hyb_resident_use_host(residents->a));
  const int32_t *words = (const int32_t *)residents->a->host;
  *is_right = is_done && words[1] == element && words[2] == 0 && words[13] == element;
  return HYB_OK;
}

HybStatus filled_scenario(bool *is_right) {
  return with_residents(RESIDENT_LENGTH, launch_and_fill, is_right);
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
  return with_residents(SHORT, record_and_replay_twice, is_right);
}

/* The double has run the kernel when the launch returns. */
static HybStatus fault_on_a_stream(const Residents *residents, bool *is_right) {
  Call call = resident_sum(residents->a, residents->b, SHORT + 1);
  call.stream = scenario_stream;
  TRY(call_run(&call));
  HybSatellite *faulted = NULL;
  HybFault fault;
  HybStatus status = hyb_take_deferred_fault(&faulted, &fault);
  *is_right = status == HYB_FAULTED && fault.kind == HYB_FAULT_INDEX;
  return status == HYB_FAULTED ? HYB_OK : status;
}

HybStatus deferred_fault_scenario(bool *is_right) {
  return with_residents(SHORT, fault_on_a_stream, is_right);
}

static HybStatus copy_with_cub(const Residents *residents, bool *is_right) {
  HybBuffer arrays[] = {{.resident = residents->b}, {.resident = residents->a, .flags = HYB_BUFFER_WRITTEN}};
  int32_t is_done = 0;
  TRY(hyb_run_cub(satellite, "Copy", arrays, (int64_t[2]){0}, SHORT, NULL, NULL, &is_done));
  TRY(check_sum(residents, 1, is_right));
  *is_right = *is_right && is_done;
  return HYB_OK;
}

HybStatus cub_scenario(bool *is_right) {
  return with_residents(SHORT, copy_with_cub, is_right);
}

/* The arrays and the recording follow the thread from GPU 1 to GPU 0. */
static HybStatus replay_on_each_gpu(const Residents *residents, bool *is_right) {
  Call call = resident_sum(residents->a, residents->b, 1);
  call.recording = residents->recording;
  TRY(call_run(&call));
  for (int32_t gpu = 1; gpu >= 0; gpu--) {
    HybSatellite *faulted = NULL;
    hyb_exchange_device(gpu);
    TRY(hyb_recording_replay(residents->recording, NULL, &faulted, &call.result.fault));
  }
  return check_sum(residents, 2, is_right);
}

HybStatus two_gpu_scenario(bool *is_right) {
  return with_residents(SHORT, replay_on_each_gpu, is_right);
}
