/* failures_test.c: each call of the driver fails in turn, and device memory runs out. Much is set up once in a process,
 * so every trial has a process of its own, and this one never opens the GPU. */
#include "scenarios.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { UNKNOWN_ERROR = 999, SECONDS_PER_TRIAL = 60 };

typedef struct {
  Scenario scenario;
  int64_t first, last; /* the calls that fail */
  CUresult error;
  bool fills_memory;
} Trial;

typedef struct {
  bool was_reached; /* the scenario made the first call that fails */
  bool was_reported;
  int64_t objects, device_bytes; /* in the end */
} Outcome;

static CudaDoubleFailure *failure;
static Outcome *outcome; /* shared with the child */

static int set_up(__attribute__((unused)) void **state) {
  failure = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuda_double_failure");
  outcome = mmap(NULL, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return failure == NULL || outcome == MAP_FAILED;
}

static bool names_the_cause(HybStatus status, CUresult error) {
  if (error == UNKNOWN_ERROR) return status == HYB_ERROR_DEVICE && message_has("(CUDA error 999)");
  return status == HYB_ERROR_MEMORY && (message_has("(CUDA error 2)") || message_has("out of device memory"));
}

/* Null, or what went wrong. The runtime may get by without a call, and then its results must be right. */
static const char *run_trial(Trial trial) {
  void *filler = NULL;
  int64_t free_bytes = 0;
  int64_t total_bytes = 0;
  /* Opening the GPU is the same for all, so one scenario covers it. */
  if ((trial.scenario != plain_scenario || trial.fills_memory) && hyb_satellite_prepare(satellite) != HYB_OK)
    return "the GPU could not be opened";
  if (trial.scenario == deferred_fault_scenario && hyb_cuda_stream_create(&scenario_stream) != 0) return "no stream";
  if (trial.fills_memory &&
      (hyb_cuda_mem_get_info(&free_bytes, &total_bytes) != 0 || hyb_cuda_malloc(&filler, free_bytes) != 0))
    return "the memory could not be filled";
  failure->calls = 0;
  failure->error = trial.error;
  failure->first = trial.first;
  failure->last = trial.last;
  bool is_right = false;
  HybStatus status = trial.scenario(&is_right);
  failure->last = 0;
  outcome->was_reached = failure->calls >= trial.first;
  outcome->was_reported = status != HYB_OK;
  if (status == HYB_OK && !is_right) return "a wrong result, and no error";
  if (status != HYB_OK && !names_the_cause(status, trial.error)) return "the error lacks the cause";
  if (filler != NULL && hyb_cuda_free(filler) != 0) return "the memory could not be freed";
  if (trial.scenario(&is_right) != HYB_OK || !is_right) return "the next run does not work";
  outcome->objects = double_counts()->objects;
  outcome->device_bytes = double_counts()->device_bytes;
  return NULL;
}

static Outcome run_in_child(Trial trial) {
  pid_t child = fork();
  assert_true(child >= 0);
  if (child == 0) {
    alarm(SECONDS_PER_TRIAL);
    const char *complaint = run_trial(trial);
    if (complaint != NULL) (void)fprintf(stderr, "%s; the last message: %s\n", complaint, hyb_last_message());
    _exit(complaint != NULL);
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  if (status != 0)
    fail_msg("error %u in calls %" PRId64 " to %" PRId64 ": wait status %d", trial.error, trial.first, trial.last,
             status);
  return *outcome;
}

static Outcome run_without_leak(Trial trial, Outcome clean) {
  Outcome result = run_in_child(trial);
  if (result.objects > clean.objects || result.device_bytes > clean.device_bytes)
    fail_msg("error %u in calls %" PRId64 " to %" PRId64 " leaks %" PRId64 " objects and %" PRId64 " bytes",
             trial.error, trial.first, trial.last, result.objects - clean.objects,
             result.device_bytes - clean.device_bytes);
  return result;
}

static void survive_failures(Scenario scenario) {
  Outcome clean = run_in_child((Trial){.scenario = scenario});
  assert_false(clean.was_reported);
  Trial full = {.scenario = scenario, .error = CUDA_ERROR_OUT_OF_MEMORY, .fills_memory = true};
  assert_true(run_without_leak(full, clean).was_reported);
  int64_t reported = 0;
  int64_t call = 1;
  for (;; call++) {
    Outcome once = run_without_leak((Trial){scenario, call, call, UNKNOWN_ERROR, false}, clean);
    if (!once.was_reached) break;
    reported += once.was_reported;
    run_without_leak((Trial){scenario, call, INT64_MAX, CUDA_ERROR_OUT_OF_MEMORY, false}, clean);
  }
  print_message("%" PRId64 " of %" PRId64 " calls gave an error\n", reported, call - 1);
  assert_true(reported > call / 2);
}

#define SCENARIO_TEST(name)                                                                                            \
  TEST(name##_launches_survive) {                                                                                      \
    survive_failures(name##_scenario);                                                                                 \
  }

SCENARIO_TEST(plain)
SCENARIO_TEST(chunked)
SCENARIO_TEST(overlapped)
SCENARIO_TEST(staged)
SCENARIO_TEST(printing)
SCENARIO_TEST(resident)
SCENARIO_TEST(recorded)
SCENARIO_TEST(deferred_fault)

int run_failure_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(plain_launches_survive),      cmocka_unit_test(chunked_launches_survive),
      cmocka_unit_test(overlapped_launches_survive), cmocka_unit_test(staged_launches_survive),
      cmocka_unit_test(printing_launches_survive),   cmocka_unit_test(resident_launches_survive),
      cmocka_unit_test(recorded_launches_survive),   cmocka_unit_test(deferred_fault_launches_survive),
  };
  return cmocka_run_group_tests(tests, set_up, NULL);
}
