#include "launch/launch_gpu.h"

#include "launch/constants.h"
#include "launch/gpu_shape.h"
#include "launch/gpu_stretches.h"
#include "launch/gpu_timing.h"
#include "launch/heap.h"
#include "launch/host_result.h"
#include "launch/overlap.h"
#include "launch/trial.h"
#include "profile/usage.h"
#include "request/host_pointers.h"
#include "request/output.h"
#include "support/report.h"
#include "support/settings.h"

#include <inttypes.h>

#define LEAST_HEAP_BYTES (256 * MIB)
#define MOST_HEAP_BYTES (4 * GIB)
/* For the frames below the last check of the stack. */
#define STACK_RESERVE_BYTES (4 * KIB)
/* Far below any watchdog's limit, so that the display keeps moving, and far above the time to start again. */
#define SLICE_MICROSECONDS 50000

static HybStatus check(const GpuLaunch *gpu, CUresult result, const char *action) {
  return driver_check(result, action, gpu->launch->entry->name);
}

static bool has_flag(const Launch *launch, int32_t flag) {
  return (launch->request->flags & flag) != 0;
}

static bool must_wait(const Launch *launch) {
  if (has_flag(launch, HYB_LAUNCH_CONCURRENT) || launch->request->signals != NULL) return true;
  if (launch_has_host_result(launch)) return true;
  for (int32_t i = 0; i < launch->request->buffer_count; i++)
    if (launch->request->buffers[i].resident == NULL) return true;
  return launch->request->stream == NULL || gpu_uses_state(launch) || launch_is_trial(launch);
}

static HybStatus reserve_stack(GpuLaunch *gpu) {
  int64_t bytes = settings()->stack_bytes;
  gpu->launch->context.stack_bytes = (int32_t)bytes;
  CUresult result = device_reserve_stack(gpu->transfer.device, bytes + gpu->kernel->frame_bytes + STACK_RESERVE_BYTES);
  return check(gpu, result, "give every GPU thread HYBRIDIZER_STACK_BYTES of stack for");
}

static CUresult start_kernel(const GpuLaunch *gpu, const Mailbox *mailbox) {
  Launch *launch = gpu->launch;
  HybShape shape = gpu_effective_shape(gpu);
  launch_set_shape(launch, &shape);
  mailbox_connect(mailbox, &launch->context);
  TRY(settings()->is_timed ? gpu_start_timed(gpu) : gpu_start(gpu, &launch->context, gpu->transfer.stream));
  launch_mark_residents(launch);
  return CUDA_SUCCESS;
}

/* Unless the user has set a size, a sixteenth of the GPU's memory, or less if that is not free. */
static HybStatus take_heap(GpuLaunch *gpu) {
  Transfer *transfer = &gpu->transfer;
  int64_t size = transfer->device->properties.total_global_memory / 16 / MIB * MIB;
  if (size > MOST_HEAP_BYTES) size = MOST_HEAP_BYTES;
  if (size < LEAST_HEAP_BYTES) size = LEAST_HEAP_BYTES;
  if (settings()->heap_bytes != 0) size = settings()->heap_bytes;
  CUresult result = pool_take(&transfer->device->pool, size, &transfer->blocks);
  while (result == CUDA_ERROR_OUT_OF_MEMORY && settings()->heap_bytes == 0 && size > LEAST_HEAP_BYTES) {
    size = size / 2 > LEAST_HEAP_BYTES ? size / 2 : LEAST_HEAP_BYTES;
    result = pool_take(&transfer->device->pool, size, &transfer->blocks);
  }
  TRY(pool_check(result, size, "the heap for 'new' in kernels (HYBRIDIZER_HEAP_BYTES)"));
  gpu->launch->context.heap = transfer->blocks->address;
  gpu->launch->context.heap_size = (uint64_t)size;
  return HYB_OK;
}

static HybStatus plan_time_slices(GpuLaunch *gpu) {
  Transfer *transfer = &gpu->transfer;
  HybContext *context = &gpu->launch->context;
  int64_t microseconds = settings()->slice_microseconds;
  if (microseconds < 0) microseconds = transfer->device->has_watchdog ? SLICE_MICROSECONDS : 0;
  context->slice_nanoseconds = (uint32_t)microseconds * 1000;
  context->next_resume_point = mailbox_resume_point(transfer->lane->mailbox.mapped_fault);
  if (microseconds == 0 || !launch_needs(gpu->launch, HYB_NEEDS_HEAP)) return HYB_OK;
  int64_t size = (int64_t)gpu->kernel->resident_blocks * gpu->kernel->own_threads * HYB_PARKED_HEAP_BYTES;
  TRY(pool_check(pool_take(&transfer->device->pool, size, &transfer->blocks), size, "the threads' places in the heap"));
  context->parked_heaps = transfer->blocks->address;
  return HYB_OK;
}

static HybStatus take_memory(GpuLaunch *gpu) {
  Launch *launch = gpu->launch;
  Transfer *transfer = &gpu->transfer;
  TRY(transfer_place(transfer, launch->entry->name));
  if (launch_needs(launch, HYB_NEEDS_OUTPUT)) TRY(output_take_on_gpu(launch, transfer->device, &transfer->blocks));
  if (launch->entry->mode == HYB_MODE_STAGED) TRY(plan_time_slices(gpu));
  return launch_needs(launch, HYB_NEEDS_HEAP) ? take_heap(gpu) : HYB_OK;
}

/* A staged kernel that has given way is started again, until it is through. */
static CUresult run_whole(const GpuLaunch *gpu) {
  const Mailbox *mailbox = &gpu->transfer.lane->mailbox;
  HybContext *context = &gpu->launch->context;
  int32_t *next_point = mailbox_resume_point(mailbox->fault);
  for (;;) {
    *next_point = 0;
    TRY(start_kernel(gpu, mailbox));
    TRY(has_flag(gpu->launch, HYB_LAUNCH_CONCURRENT) ? lane_sleep(gpu->transfer.lane, gpu->transfer.stream)
                                                     : driver.cuStreamSynchronize(gpu->transfer.stream));
    context->resume_point = *next_point;
    if (context->resume_point == 0) return CUDA_SUCCESS;
    TRY(mailbox_clear_queue(mailbox, gpu->transfer.stream));
  }
}

/* `overlap` is null unless the kernel runs by chunk. */
static CUresult run_kernel(const GpuLaunch *gpu, Overlap *overlap) {
  Lane *lane = gpu->transfer.lane;
  if (lane->state_is_dirty) TRY(mailbox_clear_state(&lane->mailbox, gpu->transfer.stream));
  bool is_measured = usage_is_measured();
  if (is_measured) TRY(driver.cuStreamSynchronize(gpu->transfer.stream)); /* the uploads are not the kernel's time */
  double start = is_measured ? system_milliseconds() : 0;
  CUresult result = overlap != NULL ? overlap_run(overlap) : run_whole(gpu);
  if (is_measured) usage_add_kernel(system_milliseconds() - start);
  bool faulted = mailbox_take_fault(&lane->mailbox, overlap != NULL ? MAILBOX_PARTS : 1, &gpu->launch->result->fault);
  bool has_signals = launch_must_stop(gpu->launch) || gpu->launch->context.signals->any_cancelled != 0;
  lane->state_is_dirty = faulted || result != CUDA_SUCCESS || gpu_uses_state(gpu->launch) || has_signals;
  return result;
}

static CUresult fetch(const GpuLaunch *gpu, void *host, const void *device, int64_t size) {
  TRY(driver.cuMemcpyDtoHAsync(host, driver_address(device), (size_t)size, gpu->transfer.stream));
  return driver.cuStreamSynchronize(gpu->transfer.stream);
}

static CUresult fetch_output(const GpuLaunch *gpu) {
  Launch *launch = gpu->launch;
  HybLaunchState state;
  TRY(fetch(gpu, &state, launch->context.state, sizeof state));
  output_measure(launch, &state);
  int64_t size = launch->result->output_size;
  if (size == 0) return CUDA_SUCCESS;
  uint8_t *output = output_host_memory(size);
  launch->result->output_size = 0;
  if (output == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  TRY(fetch(gpu, output, launch->context.output, size));
  launch->result->output = output;
  launch->result->output_size = size;
  return CUDA_SUCCESS;
}

static CUresult copy_buffers(const GpuLaunch *gpu, const Overlap *overlap, HybBufferFlags direction) {
  bool uploads = direction == HYB_BUFFER_UPLOAD;
  int64_t bytes = 0;
  for (int64_t i = 0; i < gpu->transfer.stretch_count; i++) {
    const Stretch *stretch = &gpu->transfer.stretches[i];
    if (uploads ? stretch->is_uploaded : stretch->returns != STRETCH_STAYS) bytes += stretch->size;
  }
  int64_t total = bytes + (overlap != NULL ? overlap_bytes(overlap, direction) : 0);
  usage_add_copy(direction, total);
  if (total > 0)
    report_step("%s %" PRId64 " bytes for %s", uploads ? "uploading" : "downloading", total, gpu->launch->entry->name);
  if (bytes > 0 && settings()->is_observed) return gpu_observe_copy(gpu, direction, bytes);
  return uploads ? transfer_upload(&gpu->transfer) : transfer_download(&gpu->transfer);
}

static HybStatus upload_and_run(GpuLaunch *gpu, Overlap *overlap, bool expects_no_fault) {
  TRY(gpu_plan_stretches(gpu, expects_no_fault));
  TRY(check(gpu, copy_buffers(gpu, overlap, HYB_BUFFER_UPLOAD), "upload the arguments of"));
  return check(gpu, run_kernel(gpu, overlap), "run");
}

/* Only the null stream can order the launches that reach memory which they do not list. */
static CUresult choose_stream(GpuLaunch *gpu) {
  Transfer *transfer = &gpu->transfer;
  if (!has_flag(gpu->launch, LAUNCH_OWN_STREAM) || !trial_lists_all_writes(gpu->launch)) return CUDA_SUCCESS;
  transfer->device->ring.meets_own_streams = true;
  TRY(lane_open_stream(transfer->lane));
  transfer->stream = transfer->lane->stream;
  return CUDA_SUCCESS;
}

static HybStatus run_in_lane(GpuLaunch *gpu) {
  Launch *launch = gpu->launch;
  HybFault *fault = &launch->result->fault;
  TRY(check(gpu, choose_stream(gpu), "prepare to launch"));
  TRY(take_memory(gpu));
  launch_relocate(launch);
  TRY(host_result_place(gpu));
  if (launch->entry->mode == HYB_MODE_BLOCKS) {
    HybShape shape = gpu_effective_shape(gpu);
    slices_find_footprints(&launch->slices, launch->request, launch->entry, &shape);
  }
  Overlap plan;
  Overlap *overlap = !launch_is_trial(launch) && overlap_plan(&plan, gpu) ? &plan : NULL;
  TRY(upload_and_run(gpu, overlap, overlap == NULL && launch->slices.footprint_count > 0 && trial_is_free(launch)));
  /* Only a snapshot can tell what it stored. The host's bytes are still as they were, and after a stop stay so. */
  bool is_dropped = fault->kind == HYB_FAULT_STOPPED && gpu->lacks_snapshots;
  if (fault->kind != HYB_FAULT_NONE && gpu->lacks_snapshots && !is_dropped && !trial_is_undone(launch)) {
    report_step("running %s again, to find what it stores before its fault", launch->entry->name);
    *fault = (HybFault){0};
    TRY(upload_and_run(gpu, NULL, false));
  }
  if (launch_needs(launch, HYB_NEEDS_OUTPUT)) TRY(check(gpu, fetch_output(gpu), "download the output of"));
  if (is_dropped || trial_is_undone(launch)) return HYB_OK;
  host_result_fetch(gpu);
  return check(gpu, copy_buffers(gpu, overlap, HYB_BUFFER_DOWNLOAD), "download the results of");
}

static HybStatus run_and_wait(GpuLaunch *gpu) {
  Transfer *transfer = &gpu->transfer;
  Device *device = transfer->device;
  bool has_heap = launch_needs(gpu->launch, HYB_NEEDS_HEAP);
  TRY(check(gpu, lane_take(device, &transfer->lane), "prepare to launch"));
  if (has_heap) system_lock(&device->heap_lock);
  HybStatus status = run_in_lane(gpu);
  /* Queued copies must not outlive the loan of their memory. */
  if (status != HYB_OK) driver.cuStreamSynchronize(transfer->stream);
  transfer_end(transfer);
  if (has_heap) heap_finish_on_gpu(gpu->launch, &transfer->blocks);
  pool_return(&device->pool, transfer->blocks);
  if (has_heap) system_unlock(&device->heap_lock);
  lane_return(device, transfer->lane);
  return status;
}

HybStatus gpu_prepare(GpuLaunch *gpu, Launch *launch) {
  const HybLaunch *request = launch->request;
  Module *module = NULL;
  TRY(module_open(request->satellite, &module));
  *gpu = (GpuLaunch){.launch = launch,
                     .module = module,
                     .transfer = {.device = module->device,
                                  .stream = request->stream,
                                  .buffers = request->buffers,
                                  .buffer_count = request->buffer_count}};
  TRY(host_pointers_check_arguments(launch, module->device));
  TRY(module_kernel(module, request->entry_point, &gpu->kernel));
  TRY(gpu_resolve_shape(gpu));
  if (gpu->kernel->deep_stack) TRY(reserve_stack(gpu));
  return launch_place_residents(launch, module->device);
}

HybStatus launch_on_gpu(Launch *launch) {
  GpuLaunch gpu;
  TRY(gpu_prepare(&gpu, launch));
  if (must_wait(launch)) {
    HybStatus status = constants_place(launch, gpu.module);
    if (status == HYB_OK) status = run_and_wait(&gpu);
    constants_release(launch, gpu.module);
    return status;
  }
  launch_relocate(launch);
  gpu.transfer.device->ring.meets_users_streams = true;
  return check(&gpu, start_kernel(&gpu, &gpu.module->deferred), "launch");
}
