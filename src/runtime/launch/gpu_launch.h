/* gpu_launch.h: the steps of a launch on CUDA, for launch_gpu.c and for what runs a kernel in other ways. */
#ifndef RUNTIME_GPU_LAUNCH_H
#define RUNTIME_GPU_LAUNCH_H

#include "gpu/transfer.h"
#include "request/request.h"

typedef struct {
  Launch *launch;
  Module *module;
  const Kernel *kernel;
  HybShape shape; /* as asked for; may be zeros if the runtime chooses */
  Transfer transfer;
  bool lacks_snapshots; /* of what the kernel stores unless it faults */
} GpuLaunch;

/* Finds the kernel on this thread's GPU, checks the shape, and brings the resident buffers there. */
HybStatus gpu_prepare(GpuLaunch *gpu, Launch *launch);

/* Whether its threads share counters, so that it needs a mailbox to itself and always waits. */
bool gpu_uses_state(const Launch *launch);

/* Lists what must travel of the placed buffers, in place of any earlier list, and finds room for its snapshots. If it
 * expects no fault, what the kernel is then sure to store is copied back whole, and what it fills is not uploaded. */
HybStatus gpu_plan_stretches(GpuLaunch *gpu, bool expects_no_fault);

/* Queues the kernel with the launch's arguments, in the shape that `context` has. */
CUresult gpu_start(const GpuLaunch *gpu, HybContext *context, CUstream stream);

/* Queues the kernel with the launch's own context, waits, and counts its time. */
CUresult gpu_start_timed(const GpuLaunch *gpu);
/* transfer_upload or transfer_download, in a span. */
CUresult gpu_observe_copy(const GpuLaunch *gpu, HybBufferFlags direction, int64_t bytes);

/* Sets `shape` to the one that the launch asks for, once it has passed the limits. */
HybStatus gpu_resolve_shape(GpuLaunch *gpu);
/* The shape to run in. The heap has been taken. */
HybShape gpu_effective_shape(const GpuLaunch *gpu);
/* The runtime's own shape for a flat kernel that runs these indices. */
HybShape gpu_loop_shape(const GpuLaunch *gpu, const Bounds *bounds);

#endif
