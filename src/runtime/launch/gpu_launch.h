/* gpu_launch.h: the state of a launch on CUDA, and the start of its kernel. launch_gpu.c has the steps in order. */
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

/* Whether its threads share counters, so that it needs a mailbox to itself and always waits. */
bool gpu_uses_state(const Launch *launch);

/* Queues the kernel with the launch's arguments, in the shape that `context` has. */
CUresult gpu_start(const GpuLaunch *gpu, HybContext *context, CUstream stream);

#endif
