/* bins.h: shared memory for the histograms of a flat kernel (hybridizer/cuda/totals.h). Its entry point's shared_steps
 * give their size. The kernel makes do with whatever it gets. */
#ifndef HYBRIDIZER_RUNTIME_BINS_H
#define HYBRIDIZER_RUNTIME_BINS_H

#include "launch/gpu_launch.h"

/* For each block; 0 if there are no bins, or far too many. */
int32_t bins_shared_bytes(const GpuLaunch *gpu);
/* Each block ends by adding its bins to the real ones, so there are no more than run at once. */
HybShape bins_shape(const GpuLaunch *gpu, const Bounds *bounds, int32_t shared_bytes);

#endif
