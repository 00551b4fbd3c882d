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
  PoolBlock *blocks; /* for the caller to return */
} Transfer;

/* Sets the address of each buffer that is not resident. `subject` is for messages. */
HybStatus transfer_place(Transfer *transfer, const char *subject);

/* Work queued on the stream afterwards sees the uploads and the zeros. */
CUresult transfer_upload(const Transfer *transfer);

/* The kernel has finished. Waits for the copies. */
CUresult transfer_download(const Transfer *transfer);

#endif
