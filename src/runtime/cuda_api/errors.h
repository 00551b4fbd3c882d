/* errors.h: what the hyb_cuda functions share. Where the driver and the CUDA runtime API have an error in common,
 * they give it the same number. */
#ifndef RUNTIME_CUDA_API_ERRORS_H
#define RUNTIME_CUDA_API_ERRORS_H

#include "gpu/device.h"

/* cudaErrorInvalidChannelDescriptor and cudaErrorInvalidMemcpyDirection, which the driver lacks. */
enum { CUDA_ERROR_CHANNEL_FORMAT = 20, CUDA_ERROR_COPY_DIRECTION = 21 };

/* Keeps a failure for hyb_cuda_get_last_error. */
HybCudaError cuda_remember(CUresult result);

/* Makes this thread's GPU current, and remembers a failure to. */
bool cuda_enter(void);

/* The remembered result of a driver call on this thread's GPU. */
#define ON_GPU(call) (cuda_enter() ? cuda_remember(WITH_ROOM(driver.call)) : hyb_cuda_peek_at_last_error())
/* The same for one that leaves the program with a handle of the driver's. */
#define CREATE_ON_GPU(call) (driver_note_use(), ON_GPU(call))

#endif
