/* compare.h: finding a kernel's changes on the device, whose memory is far quicker than the bus. A kernel of the
 * runtime's own compares with a snapshot, and writes a report straight to pinned memory. The report has a place for
 * each byte, a mask for each line and a flag for each tile, but of a tile without changes only the flag is sent. */
#ifndef RUNTIME_COMPARE_H
#define RUNTIME_COMPARE_H

#include "gpu/stretch.h"
#include "system/system.h"

enum { COMPARE_THREADS = 256, COMPARE_THREAD_BYTES = 16, COMPARE_TILE_BYTES = COMPARE_THREADS * COMPARE_THREAD_BYTES };

/* The room for a report on `size` bytes: whole tiles, and at most 16 MiB. */
#define COMPARE_REPORT_BYTES(size) ((size) + (size) / 8 + COMPARE_TILE_BYTES)

/* The kernel on one GPU. */
typedef struct {
  Lock lock;
  bool is_refused;
  _Atomic(CUfunction) function;
} Comparer;

/* False if the driver does not take the kernel, as with CUDA_DISABLE_PTX_JIT. The GPU's context is current. */
bool compare_load(Comparer *comparer);

/* Queues the comparison. Both sides can be read up to the next multiple of COMPARE_THREAD_BYTES. */
CUresult compare_start(const Comparer *comparer, const Stretch *compared, uint8_t *report, CUstream stream);

/* Once it has ended: stores the changes of a stretch that lies within the compared one. */
void compare_store(const Stretch *compared, const uint8_t *report, const Stretch *part);

#endif
