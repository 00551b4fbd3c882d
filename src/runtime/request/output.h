/* output.h: the memory for a launch's log. It is large, since a kernel that fills it can only fault. */
#ifndef RUNTIME_OUTPUT_H
#define RUNTIME_OUTPUT_H

#include "request/request.h"

/* Each sets the context's output. The GPU's is added to `blocks`. */
HybStatus output_take_on_cpu(Launch *launch);
HybStatus output_take_on_gpu(Launch *launch, Device *device, PoolBlock **blocks);

/* Host memory that is the calling thread's until it asks again; null without memory. */
uint8_t *output_host_memory(int64_t size);

/* Sets the result's output_size and output_overflowed. */
void output_measure(const Launch *launch, const HybLaunchState *state);

#endif
