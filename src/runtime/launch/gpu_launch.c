#include "launch/gpu_launch.h"

#include <string.h>

static bool is_cooperative(const Launch *launch) {
  return launch->entry->mode == HYB_MODE_STAGED || launch->context.grid_sync;
}

bool gpu_uses_state(const Launch *launch) {
  return is_cooperative(launch) || launch_needs(launch, HYB_NEEDS_HEAP | HYB_NEEDS_OUTPUT);
}

CUresult gpu_start(const GpuLaunch *gpu, HybContext *context, CUstream stream) {
  void *parameters[] = {context, gpu->launch->arguments};
  unsigned grid[3];
  unsigned block[3];
  memcpy(grid, context->grid, sizeof grid);
  memcpy(block, context->block, sizeof block);
  if (is_cooperative(gpu->launch))
    return WITH_ROOM(driver.cuLaunchCooperativeKernel(gpu->kernel->function, grid[0], grid[1], grid[2], block[0],
                                                      block[1], block[2], (unsigned)context->shared_bytes, stream,
                                                      parameters));
  return WITH_ROOM(driver.cuLaunchKernel(gpu->kernel->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                         (unsigned)context->shared_bytes, stream, parameters, NULL));
}
