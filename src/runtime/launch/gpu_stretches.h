/* gpu_stretches.h: from what the build proves of each buffer to the stretches of it that travel. */
#ifndef RUNTIME_GPU_STRETCHES_H
#define RUNTIME_GPU_STRETCHES_H

#include "launch/gpu_launch.h"

/* Lists what must travel of the placed buffers, in place of any earlier list, and finds room for its snapshots. If it
 * expects no fault, what the kernel is then sure to store is copied back whole, and what it fills is not uploaded. */
HybStatus gpu_plan_stretches(GpuLaunch *gpu, bool expects_no_fault);

#endif
