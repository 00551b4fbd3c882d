/* shape.h: default launch shapes, and the limits on a shape. */
#ifndef RUNTIME_SHAPE_H
#define RUNTIME_SHAPE_H

#include "request/sizes.h"

static inline HybShape shape_of_row(int32_t blocks, int32_t threads) {
  return (HybShape){.grid = {blocks, 1, 1}, .block = {threads, 1, 1}};
}

static inline int32_t shape_block_threads(const HybShape *shape) {
  return shape->block[0] * shape->block[1] * shape->block[2];
}

static inline int64_t shape_grid_blocks(const HybShape *shape) {
  return (int64_t)shape->grid[0] * shape->grid[1] * shape->grid[2];
}

HybShape shape_gpu_default(const HybDeviceProperties *gpu, int32_t threads);
HybShape shape_cpu_default(const HybSatellite *satellite);

/* For a flat kernel: a thread for each `width` iterations, in at most `most_blocks` blocks of at most `threads`. */
HybShape shape_for_loop(const HybDeviceProperties *gpu, const Bounds *bounds, int32_t width, int32_t threads,
                        int32_t most_blocks);

/* The shape that the launch asks for, or `fallback`, with its shared bytes, once it has passed the limits. */
HybStatus shape_resolve(const HybLaunch *launch, const HybShape *fallback, const HybDeviceProperties *limits,
                        int32_t most_shared_bytes, HybShape *shape);

/* HYB_ERROR_SHAPE if the grid has more blocks than can run at once. */
HybStatus shape_check_grid_sync(const HybLaunch *launch, const HybShape *shape, int32_t most_blocks);

#endif
