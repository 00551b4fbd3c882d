/* launch_cpu.h: a launch on a CPU flavor, once launch_begin has checked it. */
#ifndef RUNTIME_LAUNCH_CPU_H
#define RUNTIME_LAUNCH_CPU_H

#include "request/request.h"

/* Whether the kernel works on the host's buffers themselves. */
bool launch_is_in_place(const Launch *launch);

HybStatus launch_on_cpu(Launch *launch);

#endif
