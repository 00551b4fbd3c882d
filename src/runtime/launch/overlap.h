/* overlap.h: a flat kernel run a chunk of its loop at a time, so that some chunks of its sliced arrays travel up and
 * others down while it works. Each thread of the ring takes chunks all the way, on its own stream. */
#ifndef RUNTIME_OVERLAP_H
#define RUNTIME_OVERLAP_H

#include "launch/gpu_launch.h"

typedef struct {
  const GpuLaunch *gpu;
  Slices slices;  /* those that travel by chunk, with the flags that are left to do */
  Range indices;  /* those of the loop that some slice has */
  int64_t length; /* of a chunk; chunks start at its multiples */
  int32_t threads;
  bool skips_filled;       /* filled slices are not uploaded, and are copied back whole */
  _Atomic int64_t next;    /* where the next chunk starts */
  _Atomic bool is_stopped; /* a chunk was left out, as the host asked */
} Overlap;

/* False if it would not pay. Otherwise it takes the copying of its slices out of their buffers' flags. */
bool overlap_plan(Overlap *overlap, const GpuLaunch *gpu);

/* The bytes that travel by chunk in one direction. */
int64_t overlap_bytes(const Overlap *overlap, HybBufferFlags direction);

/* Runs the kernel after what is queued on the launch's stream, and waits. Each thread reports to its part of the lane's
 * mailbox. After a fault no more chunks start, and all that the others stored reaches the host. */
CUresult overlap_run(Overlap *overlap);

#endif
