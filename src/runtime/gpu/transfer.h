/* transfer.h: a launch's host buffers on the GPU. Small ones are packed side by side and travel together, so a
 * thousand rows of a jagged array cost one copy; large ones get a block each and go through the ring. */
#ifndef RUNTIME_TRANSFER_H
#define RUNTIME_TRANSFER_H

#include "gpu/lane.h"

typedef struct {
  Device *device;
  Lane *lane;
  CUstream stream;
  HybBuffer *buffers;
  int32_t buffer_count;
  PoolBlock *blocks;  /* for the caller to return */
  Stretch *stretches; /* what travels, in the order of the buffers */
  int64_t stretch_count;
  uint8_t *host_snapshots;
  PoolBlock *device_snapshots;
} Transfer;

static inline bool transfer_is_small(const HybBuffer *buffer) {
  return buffer->resident == NULL && buffer->size < RING_LEAST_BYTES;
}

/* Sets the address of each buffer that is not resident. `subject` is for messages. */
HybStatus transfer_place(Transfer *transfer, const char *subject);

/* Finds room for the snapshots of the STRETCH_HOST_COMPARED stretches. It moves them to the device if that pays, and
 * leaves `headroom` bytes free there. False without host memory. Take no more device memory until transfer_end. */
bool transfer_place_snapshots(Transfer *transfer, int64_t headroom);

/* Work queued on the stream afterwards sees the uploads. */
CUresult transfer_upload(const Transfer *transfer);

/* The kernel has finished. Waits for the copies. */
CUresult transfer_download(const Transfer *transfer);

/* Frees the stretches and their snapshots, with which the GPU has finished. */
void transfer_end(Transfer *transfer);

#endif
