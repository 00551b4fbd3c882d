/* host_result.h: HYB_LAUNCH_HOST_RESULT on a GPU. The kernel stores its result in the mailbox, which is mapped host
 * memory, so the launch needs no copy for it. A CPU kernel stores at the caller's address itself. */
#ifndef RUNTIME_HOST_RESULT_H
#define RUNTIME_HOST_RESULT_H

#include "launch/gpu_launch.h"

/* After launch_relocate. */
HybStatus host_result_place(const GpuLaunch *gpu);
/* After the kernel. */
void host_result_fetch(const GpuLaunch *gpu);

#endif
