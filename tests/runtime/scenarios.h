/* scenarios.h: a short program for each way in which the runtime uses the driver. */
#ifndef TESTS_RUNTIME_SCENARIOS_H
#define TESTS_RUNTIME_SCENARIOS_H

#include "harness.h"

/* For the launches that do not wait. */
extern void *scenario_stream;

/* Of twice PINNED_LENGTH doubles. */
extern double *scenario_pinned;
enum { PINNED_LENGTH = 40000 };

/* It stops at the first error and gives that, having freed what it made. If it gives HYB_OK, `*is_right` says whether
 * its results were right. None asserts, so they can run in a child process. */
typedef HybStatus (*Scenario)(bool *is_right);

HybStatus plain_scenario(bool *is_right);
HybStatus chunked_scenario(bool *is_right);
HybStatus overlapped_scenario(bool *is_right);
HybStatus staged_scenario(bool *is_right);
HybStatus printing_scenario(bool *is_right);
HybStatus resident_scenario(bool *is_right);
HybStatus filled_scenario(bool *is_right);
HybStatus recorded_scenario(bool *is_right);
HybStatus deferred_fault_scenario(bool *is_right);
HybStatus pinned_scenario(bool *is_right);
HybStatus recursive_scenario(bool *is_right);
HybStatus constant_scenario(bool *is_right);
HybStatus cub_scenario(bool *is_right);
HybStatus two_gpu_scenario(bool *is_right);

/* These call the hyb_cuda functions, which leave no message. Each gives HYB_ERROR_DEVICE and sets this. */
extern HybCudaError scenario_cuda_error;

HybStatus control_scenario(bool *is_right);
HybStatus graphics_scenario(bool *is_right);

#endif
