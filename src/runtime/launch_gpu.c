/* launch_gpu.c: a launch on CUDA. */
#include "constants.h"
#include "launching.h"
#include "report.h"
#include "settings.h"
#include "shape.h"
#include "transfer.h"

#include <inttypes.h>
#include <string.h>

#define LEAST_HEAP_BYTES (256 * MIB)
#define MOST_HEAP_BYTES (4 * GIB)
/* Where the runtime chooses the shape, it starts no more threads than can have this much each. */
#define HEAP_BYTES_PER_THREAD (32 * KIB)
/* For the frames below the last check of the stack. */
#define STACK_RESERVE_BYTES (4 * KIB)
/* More gain nothing, and each must still start and end after a fault. */
#define MOST_LOOP_BLOCKS (1 << 22)

typedef struct {
  Launch *launch;
  const Kernel *kernel;
  HybShape shape;
  Transfer transfer;
} GpuLaunch;

static HybStatus check(const GpuLaunch *gpu, CUresult result, const char *action) {
  return driver_check(result, action, gpu->launch->entry->name);
}

static bool is_cooperative(const Launch *launch) {
  return launch->entry->mode == HYB_MODE_STAGED || launch->context.grid_sync;
}

static bool uses_state(const Launch *launch) {
  return is_cooperative(launch) || launch_needs(launch, HYB_NEEDS_HEAP | HYB_NEEDS_OUTPUT);
}

static bool must_wait(const Launch *launch) {
  for (int32_t i = 0; i < launch->request->buffer_count; i++)
    if (launch->request->buffers[i].resident == NULL) return true;
  return launch->request->stream == NULL || uses_state(launch);
}

/* Every thread that allocates keeps its chunks until the launch ends, so few threads should do all the work. */
static int32_t blocks_at_once(const GpuLaunch *gpu, int32_t least) {
  int64_t blocks = gpu->kernel->resident_blocks;
  if (launch_needs(gpu->launch, HYB_NEEDS_HEAP)) {
    int64_t affordable = (int64_t)gpu->launch->context.heap_size / HEAP_BYTES_PER_THREAD / gpu->kernel->own_threads;
    if (affordable < blocks) blocks = affordable;
  }
  return blocks > least ? (int32_t)blocks : least;
}

static HybShape loop_shape(const GpuLaunch *gpu, const Bounds *bounds) {
  int32_t width = gpu->launch->entry->loop.width;
  bool follows_work = bounds->known && width > 0 && !launch_needs(gpu->launch, HYB_NEEDS_HEAP);
  return shape_for_loop(&gpu->transfer.device->properties, bounds, width, gpu->kernel->own_threads,
                        follows_work ? MOST_LOOP_BLOCKS : blocks_at_once(gpu, 1));
}

static bool keeps_users_shape(const GpuLaunch *gpu) {
  int32_t threads = shape_block_threads(&gpu->shape);
  if ((gpu->launch->request->flags & HYB_LAUNCH_DEFAULT_SHAPE) != 0 || threads > gpu->kernel->most_threads)
    return false;
  return !launch_needs(gpu->launch, HYB_NEEDS_HEAP) ||
         shape_grid_blocks(&gpu->shape) <= (int64_t)blocks_at_once(gpu, 1) * gpu->kernel->own_threads / threads;
}

/* Only a kernel in blocks mode can tell which shape it runs in. */
static HybShape effective_shape(const GpuLaunch *gpu) {
  HybShape shape = gpu->shape;
  if (gpu->launch->entry->mode == HYB_MODE_BLOCKS) return shape;
  if (gpu->launch->entry->mode == HYB_MODE_SINGLE) return shape_of_row(1, 1);
  if (gpu->launch->entry->mode == HYB_MODE_STAGED)
    return shape_of_row(blocks_at_once(gpu, 2), gpu->kernel->own_threads);
  shape.shared_bytes = 0;
  return keeps_users_shape(gpu) ? shape : loop_shape(gpu, &gpu->launch->bounds);
}

/* The default grid shrinks to what can run at once; the user's own is never changed. */
static HybStatus fit_grid(GpuLaunch *gpu) {
  const HybLaunch *request = gpu->launch->request;
  int32_t blocks = 0;
  TRY(hyb_blocks_per_multiprocessor(request->satellite, request->entry_point, shape_block_threads(&gpu->shape),
                                    gpu->shape.shared_bytes, &blocks));
  blocks *= gpu->transfer.device->properties.multiprocessor_count;
  if ((request->flags & HYB_LAUNCH_DEFAULT_SHAPE) != 0 && blocks > 0 && blocks < gpu->shape.grid[0])
    gpu->shape.grid[0] = blocks;
  return shape_check_grid_sync(gpu->launch->entry, &gpu->shape, blocks);
}

static HybStatus resolve_shape(GpuLaunch *gpu) {
  const HybDeviceProperties *limits = &gpu->transfer.device->properties;
  const HybEntryPoint *entry = gpu->launch->entry;
  TRY(shape_resolve(gpu->launch->request, shape_gpu_default(limits, gpu->kernel->own_threads), limits,
                    gpu->kernel->most_shared_bytes, &gpu->shape));
  if (entry->mode == HYB_MODE_BLOCKS && shape_block_threads(&gpu->shape) > gpu->kernel->most_threads)
    return FAIL(HYB_ERROR_SHAPE,
                "cannot launch %s: the block has %d threads, but the kernel's registers or [LaunchBounds] allow %d",
                entry->name, shape_block_threads(&gpu->shape), gpu->kernel->most_threads);
  return gpu->launch->context.grid_sync ? fit_grid(gpu) : HYB_OK;
}

static HybStatus reserve_stack(GpuLaunch *gpu) {
  int64_t bytes = settings()->stack_bytes;
  gpu->launch->context.stack_bytes = (int32_t)bytes;
  CUresult result = device_reserve_stack(gpu->transfer.device, bytes + gpu->kernel->frame_bytes + STACK_RESERVE_BYTES);
  return check(gpu, result, "give every GPU thread HYBRIDIZER_STACK_BYTES of stack for");
}

static CUresult start_kernel(const GpuLaunch *gpu, const Mailbox *mailbox) {
  Launch *launch = gpu->launch;
  HybShape shape = effective_shape(gpu);
  launch_set_shape(launch, &shape);
  launch->context.fault = mailbox->mapped_fault;
  launch->context.state = mailbox->state;
  launch->context.stage = mailbox->stage;
  void *parameters[] = {&launch->context, launch->arguments};
  unsigned grid[3];
  unsigned block[3];
  memcpy(grid, shape.grid, sizeof grid);
  memcpy(block, shape.block, sizeof block);
  if (is_cooperative(launch))
    TRY(driver.cuLaunchCooperativeKernel(gpu->kernel->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                         (unsigned)shape.shared_bytes, gpu->transfer.stream, parameters));
  else
    TRY(driver.cuLaunchKernel(gpu->kernel->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                              (unsigned)shape.shared_bytes, gpu->transfer.stream, parameters, NULL));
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

static HybStatus take_memory(GpuLaunch *gpu) {
  Launch *launch = gpu->launch;
  Transfer *transfer = &gpu->transfer;
  TRY(transfer_place(transfer, launch->entry->name));
  if (launch_needs(launch, HYB_NEEDS_OUTPUT)) {
    TRY(pool_check(pool_take(&transfer->device->pool, LAUNCH_OUTPUT_BYTES, &transfer->blocks), LAUNCH_OUTPUT_BYTES,
                   launch->entry->name));
    launch->context.output = transfer->blocks->address;
    launch->context.output_size = LAUNCH_OUTPUT_BYTES;
  }
  return launch_needs(launch, HYB_NEEDS_HEAP) ? take_heap(gpu) : HYB_OK;
}

static CUresult run_kernel(const GpuLaunch *gpu) {
  Lane *lane = gpu->transfer.lane;
  CUstream stream = gpu->transfer.stream;
  if (lane->state_is_dirty)
    TRY(driver.cuMemsetD8Async(driver_address(lane->mailbox.state), 0, sizeof(HybLaunchState), stream));
  lane->state_is_dirty = true;
  lane->mailbox.fault->kind = HYB_FAULT_NONE;
  TRY(start_kernel(gpu, &lane->mailbox));
  TRY(driver.cuStreamSynchronize(stream));
  bool faulted = lane->mailbox.fault->kind != HYB_FAULT_NONE;
  if (faulted) gpu->launch->result->fault = *lane->mailbox.fault;
  lane->state_is_dirty = faulted || uses_state(gpu->launch);
  return CUDA_SUCCESS;
}

static CUresult fetch(const GpuLaunch *gpu, void *host, const void *device, int64_t size) {
  TRY(driver.cuMemcpyDtoHAsync(host, driver_address(device), (size_t)size, gpu->transfer.stream));
  return driver.cuStreamSynchronize(gpu->transfer.stream);
}

static CUresult fetch_output(const GpuLaunch *gpu) {
  Launch *launch = gpu->launch;
  HybLaunchState state;
  TRY(fetch(gpu, &state, launch->context.state, sizeof state));
  launch_measure_output(launch, &state);
  int64_t size = launch->result->output_size;
  if (size == 0) return CUDA_SUCCESS;
  uint8_t *output = system_thread_scratch(SCRATCH_OUTPUT, size);
  launch->result->output_size = 0;
  if (output == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  TRY(fetch(gpu, output, launch->context.output, size));
  launch->result->output = output;
  launch->result->output_size = size;
  return CUDA_SUCCESS;
}

static void report_copies(const GpuLaunch *gpu, HybBufferFlags direction) {
  if (!settings()->verbose) return;
  int64_t bytes = 0;
  for (int32_t i = 0; i < gpu->transfer.buffer_count; i++) {
    const HybBuffer *buffer = &gpu->transfer.buffers[i];
    if (buffer->resident == NULL && (buffer->flags & (int32_t)direction) != 0) bytes += buffer->size;
  }
  if (bytes > 0)
    report_step("%s %" PRId64 " bytes for %s", direction == HYB_BUFFER_UPLOAD ? "uploading" : "downloading", bytes,
                gpu->launch->entry->name);
}

static HybStatus run_in_lane(GpuLaunch *gpu) {
  Launch *launch = gpu->launch;
  TRY(take_memory(gpu));
  launch_relocate(launch);
  report_copies(gpu, HYB_BUFFER_UPLOAD);
  TRY(check(gpu, transfer_upload(&gpu->transfer), "upload the arguments of"));
  TRY(check(gpu, run_kernel(gpu), "run"));
  if (launch_needs(launch, HYB_NEEDS_OUTPUT)) TRY(check(gpu, fetch_output(gpu), "download the output of"));
  if (launch->result->fault.kind != HYB_FAULT_NONE) return HYB_OK;
  report_copies(gpu, HYB_BUFFER_DOWNLOAD);
  return check(gpu, transfer_download(&gpu->transfer), "download the results of");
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
  pool_return(&device->pool, transfer->blocks);
  if (has_heap) system_unlock(&device->heap_lock);
  lane_return(device, transfer->lane);
  return status;
}

HybStatus launch_on_gpu(Launch *launch) {
  const HybLaunch *request = launch->request;
  Module *module = NULL;
  TRY(module_open(request->satellite, &module));
  GpuLaunch gpu = {.launch = launch,
                   .transfer = {.device = module->device,
                                .stream = request->stream,
                                .buffers = request->buffers,
                                .buffer_count = request->buffer_count}};
  TRY(module_kernel(module, request->entry_point, &gpu.kernel));
  TRY(resolve_shape(&gpu));
  if (gpu.kernel->deep_stack) TRY(reserve_stack(&gpu));
  TRY(launch_place_residents(launch, module->device));
  if (must_wait(launch)) {
    HybStatus status = constants_place(launch, module);
    if (status == HYB_OK) status = run_and_wait(&gpu);
    constants_release(launch, module);
    return status;
  }
  launch_relocate(launch);
  return check(&gpu, start_kernel(&gpu, &module->deferred), "launch");
}
