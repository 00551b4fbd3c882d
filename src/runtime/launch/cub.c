/* cub.c: runs a satellite's CUB routine on resident arrays; see hybridizer/cub_call.h. */
#include "profile/spans.h"
#include "profile/usage.h"
#include "request/resident.h"
#include "satellites/cub_library.h"
#include "satellites/module.h"
#include "support/report.h"
#include "support/settings.h"

#include <hybridizer/cub_call.h>
#include <inttypes.h>

/* Has the routine measure its scratch memory, lends it that, and waits for its work. */
static HybStatus run_routine(HybCubRoutine routine, HybCubCall *call, Device *gpu, const char *name, int32_t *is_done) {
  HybCubOutcome answer = routine(call);
  if (answer == HYB_CUB_ACCEPTED) {
    PoolBlock *scratch = NULL;
    int64_t size = (int64_t)call->scratch_size;
    TRY(pool_check(pool_take(&gpu->pool, size, &scratch), size, name));
    call->scratch = scratch->address;
    double start = usage_is_measured() ? system_milliseconds() : 0;
    answer = routine(call);
    CUresult result = driver.cuStreamSynchronize(call->stream);
    if (start != 0) usage_add_kernel(system_milliseconds() - start);
    pool_return(&gpu->pool, scratch);
    TRY(driver_check(result, "run", name));
  }
  if (answer == HYB_CUB_FAILED) return FAIL(HYB_ERROR_DEVICE, "cannot run %s: %s", name, call->failure);
  *is_done = answer == HYB_CUB_ACCEPTED;
  report_step("CUB %s %s of %" PRId64 " elements", *is_done ? "ran" : "declined", name, call->count);
  return HYB_OK;
}

static HybStatus find_and_run(HybSatellite *satellite, const char *name, HybBuffer arrays[2], const int64_t offsets[2],
                              int64_t count, void *total, void *stream, int32_t *is_done) {
  HybCubRoutine routine = cub_library_find(satellite, name);
  if (routine == NULL) return HYB_OK;
  Module *module = NULL;
  TRY(module_open(satellite, &module));
  for (int i = 0; i < 2; i++)
    if (arrays[i].resident != NULL) TRY(resident_before_launch(&arrays[i], module->device));
  HybCubCall call = {.first = (uint8_t *)arrays[0].address + offsets[0],
                     .second = arrays[1].resident != NULL ? (uint8_t *)arrays[1].address + offsets[1] : NULL,
                     .count = count,
                     .total = total,
                     .stream = stream};
  Span span;
  if (settings()->is_observed) span_begin(&span, "CUB %s", name);
  HybStatus status = run_routine(routine, &call, module->device, name, is_done);
  if (settings()->is_observed) span_end(&span, 0);
  /* A routine that failed may have written some of it. */
  bool has_written = *is_done || (status != HYB_OK && call.scratch != NULL);
  for (int i = 0; i < 2 && has_written; i++)
    if (arrays[i].resident != NULL) resident_after_launch(&arrays[i], module->device);
  return status;
}

HybStatus hyb_run_cub(HybSatellite *satellite, const char *name, HybBuffer arrays[2], const int64_t offsets[2],
                      int64_t count, void *total, void *stream, int32_t *is_done) {
  *is_done = 0;
  TRY(residents_enter(arrays, 2, device_chosen()));
  HybStatus status = find_and_run(satellite, name, arrays, offsets, count, total, stream, is_done);
  residents_leave(arrays, 2, true);
  return status;
}
