/* launch_gpu.h: a launch on CUDA, once launch_begin has checked it. */
#ifndef RUNTIME_LAUNCH_GPU_H
#define RUNTIME_LAUNCH_GPU_H

#include "launch/gpu_launch.h"

HybStatus launch_on_gpu(Launch *launch);

/* Its first step: finds the kernel on this thread's GPU, checks the shape, and brings the resident buffers there. */
HybStatus gpu_prepare(GpuLaunch *gpu, Launch *launch);

#endif
