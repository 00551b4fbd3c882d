/* gpu_timing.h: the steps of a launch on CUDA as they run while someone observes them. */
#ifndef RUNTIME_GPU_TIMING_H
#define RUNTIME_GPU_TIMING_H

#include "launch/gpu_launch.h"

/* Queues the kernel with the launch's own context, waits, and counts its time. */
CUresult gpu_start_timed(const GpuLaunch *gpu);
/* transfer_upload or transfer_download, in a span. */
CUresult gpu_observe_copy(const GpuLaunch *gpu, HybBufferFlags direction, int64_t bytes);

#endif
