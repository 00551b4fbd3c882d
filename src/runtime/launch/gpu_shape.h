/* gpu_shape.h: the shape in which a launch runs on CUDA. */
#ifndef RUNTIME_GPU_SHAPE_H
#define RUNTIME_GPU_SHAPE_H

#include "launch/gpu_launch.h"

/* Sets `shape` to the one that the launch asks for, once it has passed the limits. */
HybStatus gpu_resolve_shape(GpuLaunch *gpu);
/* The shape to run in. The heap has been taken. */
HybShape gpu_effective_shape(const GpuLaunch *gpu);
/* The runtime's own shape for a flat kernel that runs these indices. */
HybShape gpu_loop_shape(const GpuLaunch *gpu, const Bounds *bounds);

#endif
