/* launch.h: the ways to run a request that launch_begin has checked. */
#ifndef RUNTIME_LAUNCH_H
#define RUNTIME_LAUNCH_H

#include "request/request.h"

/* Whether the kernel works on the host's buffers themselves. */
bool launch_is_in_place(const Launch *launch);

HybStatus launch_on_cpu(Launch *launch);
HybStatus launch_on_gpu(Launch *launch);

/* Runs one of those in a span, and counts it in the profile. */
HybStatus launch_observed(Launch *launch, HybStatus (*run)(Launch *));

#endif
