/* launch.c: hyb_launch, which takes a request through its turn and any trial to the CPU or a GPU. */
#include "launch/launch_cpu.h"
#include "launch/launch_gpu.h"
#include "launch/observed.h"
#include "launch/trial.h"
#include "request/resident.h"
#include "request/turn.h"
#include "support/report.h"
#include "support/settings.h"

#include <hybridizer/constructors.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static HybStatus run_on_flavor(Launch *launch) {
  if (launch_must_stop(launch)) {
    launch->result->fault = STOPPED;
    return HYB_OK;
  }
  HybStatus (*run)(Launch *) = launch->request->satellite->is_cuda ? launch_on_gpu : launch_on_cpu;
  return settings()->is_observed ? launch_observed(launch, run) : run(launch);
}

static HybStatus run_in_turn(Launch *launch) {
  Turn turn;
  TRY(turn_take(&turn, launch, launch_is_in_place(launch)));
  HybStatus status = launch_is_trial(launch) ? trial_run(launch, run_on_flavor) : run_on_flavor(launch);
  turn_end(&turn);
  return status;
}

/* A memory checker's copies would hide a flag from the kernel that polls it, and keep its setter waiting. */
static HybStatus run_under_checker(Launch *launch) {
  static atomic_int polling_launches;
  int polls = launch->entry->poll_count > 0;
  launch->meets_polls = atomic_fetch_add(&polling_launches, polls) + polls > 0;
  HybStatus status = run_in_turn(launch);
  atomic_fetch_sub(&polling_launches, polls);
  return status;
}

static HybStatus launch_request(const HybLaunch *request, bool may_speculate, HybLaunchResult *result) {
  Launch launch; /* an initialiser would clear all the room for arguments */
  TRY(launch_begin(&launch, request, result));
  launch.context.may_speculate = may_speculate && entry_speculates(launch.entry) && trial_lists_all_writes(&launch);
  if (slices_are_wanted(request, launch.entry)) {
    slices_find(&launch.slices, request, launch.entry, &launch.bounds);
    slices_find_footprints(&launch.slices, request, launch.entry, NULL);
  }
  HybStatus status = settings()->exact_allocations ? run_under_checker(&launch) : run_in_turn(&launch);
  slices_restore(&launch.slices);
  TRY(status);
  if (result->fault.kind != HYB_FAULT_NONE && trial_needs_block_variant(&launch)) {
    HybLaunch again = *request;
    again.entry_point = launch.entry->block_variant;
    *result = (HybLaunchResult){0};
    return launch_request(&again, false, result);
  }
  if (trial_speculated_wrongly(&launch)) {
    *result = (HybLaunchResult){0};
    return launch_request(request, false, result);
  }
  return result->fault.kind == HYB_FAULT_NONE ? HYB_OK : FAIL(HYB_FAULTED, "%s faulted", launch.entry->name);
}

/* Whether it reads one of the statics that only .NET can fill in, and that work as zeros too. */
static bool lacks_host_statics(const HybLaunch *request, const HybEntryPoint *entry) {
  const HybManifest *manifest = request->satellite->manifest;
  if (request->statics_buffer != HYB_NO_BUFFER) return false;
  for (int32_t i = 0; i < entry->static_count; i++)
    if (manifest->statics[entry->statics[i].field].name[0] == '.' &&
        entry->statics[i].access != HYB_CONSTRUCTOR_RUNS_AHEAD)
      return true;
  return false;
}

static HybStatus launch_with_zero_statics(const HybLaunch *request, HybLaunchResult *result) {
  size_t buffers_size = (size_t)request->buffer_count * sizeof(HybBuffer);
  int32_t statics_size = request->satellite->manifest->statics_size;
  HybBuffer *buffers = calloc(1, buffers_size + sizeof(HybBuffer) + (size_t)statics_size);
  if (buffers == NULL) return FAIL(HYB_ERROR_MEMORY, "out of host memory for a launch");
  if (buffers_size > 0) memcpy(buffers, request->buffers, buffers_size);
  HybLaunch whole = *request;
  whole.buffers = buffers;
  whole.statics_buffer = whole.buffer_count++;
  whole.statics_offset = 0;
  buffers[whole.statics_buffer] = (HybBuffer){
      .host = buffers + whole.buffer_count, .size = statics_size, .flags = HYB_BUFFER_UPLOAD | HYB_BUFFER_PRIVATE};
  HybStatus status = launch_request(&whole, true, result);
  if (buffers_size > 0) memcpy(request->buffers, buffers, buffers_size);
  free(buffers);
  return status;
}

static HybStatus launch_with_statics(const HybLaunch *request, const HybEntryPoint *entry, HybLaunchResult *result) {
  return lacks_host_statics(request, entry) ? launch_with_zero_statics(request, result)
                                            : launch_request(request, true, result);
}

static bool has_residents(const HybLaunch *request) {
  for (int32_t i = 0; i < request->buffer_count; i++)
    if (request->buffers[i].resident != NULL) return true;
  return false;
}

/* It would wait for itself to write that one. Many are not searched. */
static bool may_repeat_resident(const HybLaunch *request) {
  enum { MOST_SEARCHED = 256 };
  const HybResident *seen[MOST_SEARCHED];
  for (int32_t i = 0, count = 0; i < request->buffer_count; i++) {
    const HybResident *resident = request->buffers[i].resident;
    if (resident == NULL) continue;
    for (int32_t earlier = 0; earlier < count; earlier++)
      if (seen[earlier] == resident) return true;
    if (count == MOST_SEARCHED) return true;
    seen[count++] = resident;
  }
  return false;
}

/* A program that launches from one thread keeps the null stream, which saves each launch two calls of the driver. */
static bool wants_own_stream(const HybLaunch *request) {
  static _Thread_local bool has_launched;
  static atomic_int threads;
  if (!request->satellite->is_cuda || request->stream != NULL) return false;
  if (!has_launched && threads < 2) threads++;
  has_launched = true;
  return (threads > 1 || (request->flags & HYB_LAUNCH_CONCURRENT) != 0) && !may_repeat_resident(request);
}

HybStatus hyb_launch(const HybLaunch *request, HybLaunchResult *result) {
  *result = (HybLaunchResult){0};
  const HybEntryPoint *entry = NULL;
  TRY(request_find_entry(request, &entry));
  HybLaunch apart;
  if (wants_own_stream(request)) {
    apart = *request;
    apart.flags |= LAUNCH_OWN_STREAM;
    request = &apart;
  }
  if (!has_residents(request)) return launch_with_statics(request, entry, result);
  int32_t copy = request->satellite->is_cuda ? device_chosen() : COPY_ON_HOST;
  /* No stream orders it against the other users of that copy. */
  if ((request->flags & LAUNCH_OWN_STREAM) != 0) copy = ALL_COPIES;
  TRY(request_is_trial(request, entry, entry_speculates(entry))
          ? residents_enter_for_trial(request->buffers, request->buffer_count, copy)
          : residents_enter(request->buffers, request->buffer_count, copy));
  HybStatus status = launch_with_statics(request, entry, result);
  residents_leave(request->buffers, request->buffer_count, request->stream == NULL);
  return status;
}
