/* failures_test.c: each call of the driver fails in turn, and device memory runs out. Much is set up once in a process,
 * so every trial has a process of its own, and this one never calls the runtime. */
#include "scenarios.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { UNKNOWN_ERROR = 999, SECONDS_PER_TRIAL = 60 };

typedef struct {
  const char *name;
  Scenario scenario;
  const char *variable, *value; /* of the environment, if it needs one */
} Plan;

static const Plan plans[] = {
    {"plain", .scenario = plain_scenario},
    {"unpooled", plain_scenario, "HYBRIDIZER_POOL", "0"},
    {"profiled", plain_scenario, "HYBRIDIZER_PROFILE", "1"},
    {"chunked", .scenario = chunked_scenario},
    {"pinned", .scenario = pinned_scenario},
    {"overlapped", .scenario = overlapped_scenario},
    {"staged", .scenario = staged_scenario},
    {"printing", .scenario = printing_scenario},
    {"recursive", .scenario = recursive_scenario},
    {"constant memory", .scenario = constant_scenario},
    {"resident", .scenario = resident_scenario},
    {"concurrent and filled", .scenario = filled_scenario},
    {"recorded", .scenario = recorded_scenario},
    {"deferred fault", .scenario = deferred_fault_scenario},
    {"CUB", .scenario = cub_scenario},
    {"two GPUs", two_gpu_scenario, "CUDA_DOUBLE_DEVICES", "2"},
    {"streams and memory", .scenario = control_scenario},
    {"graphics", .scenario = graphics_scenario},
};

typedef struct {
  const Plan *plan;    /* null to start the driver */
  int64_t first, last; /* the calls that fail */
  CUresult error;
  bool fills_memory;
} Trial;

typedef struct {
  bool was_reached; /* the scenario made the first call that fails */
  bool was_reported;
  int64_t objects, device_bytes; /* in the end, but for what the driver refused to release */
} Outcome;

#define SYMBOL(name, suffix, ...) #name #suffix,
static const char *const symbols[] = {DRIVER_FUNCTIONS(SYMBOL) DRIVER_OPENGL_FUNCTIONS(SYMBOL)};

/* Shared with the children. */
static struct {
  Outcome outcome;
  _Atomic bool has_failed[COUNT_OF(symbols)];
} * shared;

static CudaDoubleFailure *failure;

static void note_failure(const char *symbol) {
  for (size_t i = 0; i < COUNT_OF(symbols); i++)
    if (strcmp(symbols[i], symbol) == 0) shared->has_failed[i] = true;
}

static int set_up(__attribute__((unused)) void **state) {
  failure = double_symbol("cuda_double_failure");
  shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (failure == NULL || shared == MAP_FAILED) return 1;
  failure->on_failure = note_failure;
  /* These two spare each child much of its work. */
  void *library = dlopen("./Double_OMP.dll", RTLD_NOW);
  return library == NULL || setenv("CUDA_DOUBLE_POISON_BYTES", "16384", 1) != 0;
}

static bool has_number(const char *format, CUresult error) {
  char text[32];
  (void)snprintf(text, sizeof text, format, error);
  return message_has(text);
}

static bool names_the_cause(HybStatus status, CUresult error) {
  if (scenario_cuda_error != 0) return scenario_cuda_error == (HybCudaError)error;
  if (has_number("CUB met error %u", error)) return status == HYB_ERROR_DEVICE;
  if (error == UNKNOWN_ERROR) return status == HYB_ERROR_DEVICE && has_number("(CUDA error %u)", error);
  return status == HYB_ERROR_MEMORY && (has_number("(CUDA error %u)", error) || message_has("out of device memory"));
}

static HybStatus run_with_failures(Trial trial, Scenario scenario, bool *is_right) {
  failure->calls = 0;
  failure->error = trial.error;
  failure->first = trial.first;
  failure->last = trial.last;
  HybStatus status = scenario(is_right);
  failure->last = 0;
  shared->outcome.was_reached = failure->calls >= trial.first;
  shared->outcome.was_reported = status != HYB_OK;
  return status;
}

/* A program may hold the stand-in's memory by now, so the driver gets no second chance. */
static const char *start_the_driver(Trial trial) {
  bool is_right = false;
  if (hyb_satellite_load(satellite_path, NULL, &satellite) != HYB_OK) return "the satellite could not be loaded";
  if (run_with_failures(trial, plain_scenario, &is_right) != HYB_ERROR_NO_DEVICE ||
      !has_number("CUDA error %u", trial.error))
    return "the error lacks the cause";
  if (hyb_satellite_load("Tests_OMP.dll", NULL, &satellite) != HYB_OK || !hyb_device_is_stand_in() ||
      resident_scenario(&is_right) != HYB_OK || !is_right)
    return "the next run, on the CPU, does not work";
  return NULL;
}

static bool prepare(Trial trial, void **filler) {
  const Plan *plan = trial.plan;
  int64_t free_bytes = 0;
  int64_t total_bytes = 0;
  if (plan->variable != NULL && setenv(plan->variable, plan->value, 1) != 0) return false;
  if (hyb_satellite_load(satellite_path, NULL, &satellite) != HYB_OK || hyb_find_gpu() != HYB_OK) return false;
  /* Opening a GPU is the same for all, so the first plan covers it. */
  if (plan == plans && !trial.fills_memory) return true;
  for (int32_t gpu = plan->scenario == two_gpu_scenario; gpu >= 0; gpu--)
    if (hyb_cuda_set_device(gpu) != 0 || hyb_satellite_prepare(satellite) != HYB_OK) return false;
  if (plan->scenario == deferred_fault_scenario && hyb_cuda_stream_create(&scenario_stream) != 0) return false;
  if (plan->scenario == pinned_scenario &&
      hyb_cuda_malloc_host((void **)&scenario_pinned, 2 * sizeof(double) * PINNED_LENGTH) != 0)
    return false;
  return !trial.fills_memory ||
         (hyb_cuda_mem_get_info(&free_bytes, &total_bytes) == 0 && hyb_cuda_malloc(filler, free_bytes) == 0);
}

/* Null, or what went wrong. The runtime may get by without a call, and then its results must be right. */
static const char *run_trial(Trial trial) {
  void *filler = NULL;
  bool is_right = false;
  if (!prepare(trial, &filler)) return "the trial could not be prepared";
  HybStatus status = run_with_failures(trial, trial.plan->scenario, &is_right);
  if (status == HYB_OK && !is_right) return "a wrong result, and no error";
  if (status != HYB_OK && !names_the_cause(status, trial.error)) return "the error lacks the cause";
  if (filler != NULL && hyb_cuda_free(filler) != 0) return "the memory could not be freed";
  if (trial.plan->scenario(&is_right) != HYB_OK || !is_right) return "the next run does not work";
  const CudaDoubleCounts *counts = double_counts();
  shared->outcome.objects = counts->objects - counts->refused_objects;
  shared->outcome.device_bytes = counts->device_bytes - counts->refused_bytes;
  return NULL;
}

static Outcome run_in_child(Trial trial) {
  pid_t child = fork();
  assert_true(child >= 0);
  if (child == 0) {
    alarm(SECONDS_PER_TRIAL);
    const char *complaint = trial.plan != NULL ? run_trial(trial) : start_the_driver(trial);
    if (complaint != NULL) (void)fprintf(stderr, "%s; the last message: %s\n", complaint, hyb_last_message());
    _exit(complaint != NULL);
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  if (status != 0)
    fail_msg("error %u in calls %" PRId64 " to %" PRId64 ": wait status %d", trial.error, trial.first, trial.last,
             status);
  return shared->outcome;
}

static Outcome run_without_leak(Trial trial, Outcome clean) {
  Outcome result = run_in_child(trial);
  if (result.objects > clean.objects || result.device_bytes > clean.device_bytes)
    fail_msg("error %u in calls %" PRId64 " to %" PRId64 " leaks %" PRId64 " objects and %" PRId64 " bytes",
             trial.error, trial.first, trial.last, result.objects - clean.objects,
             result.device_bytes - clean.device_bytes);
  return result;
}

static void survive_failures(void **state) {
  const Plan *plan = *state;
  Outcome clean = run_in_child((Trial){.plan = plan});
  assert_false(clean.was_reported);
  /* The double's graphics objects take none of its memory. */
  if (plan->scenario != graphics_scenario) {
    Trial full = {.plan = plan, .error = CUDA_ERROR_OUT_OF_MEMORY, .fills_memory = true};
    assert_true(run_without_leak(full, clean).was_reported);
  }
  int64_t reported = 0;
  int64_t call = 1;
  for (;; call++) {
    Outcome once = run_without_leak((Trial){plan, call, call, UNKNOWN_ERROR, false}, clean);
    if (!once.was_reached) break;
    reported += once.was_reported;
    run_without_leak((Trial){plan, call, INT64_MAX, CUDA_ERROR_OUT_OF_MEMORY, false}, clean);
  }
  print_message("%" PRId64 " of %" PRId64 " calls gave an error\n", reported, call - 1);
  assert_true(reported > call / 2);
}

/* Starting needs three calls: cuInit, cuDeviceGetCount and cuDriverGetVersion. */
TEST(a_driver_that_cannot_start_leaves_the_cpu) {
  for (int64_t call = 1; call <= 3; call++) {
    run_in_child((Trial){NULL, call, call, UNKNOWN_ERROR, false});
    run_in_child((Trial){NULL, call, INT64_MAX, CUDA_ERROR_OUT_OF_MEMORY, false});
  }
}

/* A function that is new in the runtime's table needs a scenario, and DOUBLE_MAY_FAIL in the double. */
TEST(every_function_of_the_driver_has_failed) {
  for (size_t i = 0; i < COUNT_OF(symbols); i++)
    if (!shared->has_failed[i]) fail_msg("no trial made %s fail", symbols[i]);
  print_message("all %zu functions have failed\n", COUNT_OF(symbols));
}

int run_failure_tests(void) {
  struct CMUnitTest tests[COUNT_OF(plans) + 2] = {[COUNT_OF(plans)] =
                                                      cmocka_unit_test(a_driver_that_cannot_start_leaves_the_cpu),
                                                  cmocka_unit_test(every_function_of_the_driver_has_failed)};
  for (size_t i = 0; i < COUNT_OF(plans); i++)
    tests[i] =
        (struct CMUnitTest){.name = plans[i].name, .test_func = survive_failures, .initial_state = (void *)&plans[i]};
  return cmocka_run_group_tests(tests, set_up, NULL);
}
