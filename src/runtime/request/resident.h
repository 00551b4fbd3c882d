/* resident.h: resident memory, as launches use it. */
#ifndef RUNTIME_RESIDENT_H
#define RUNTIME_RESIDENT_H

#include "request/resident_users.h"

/* Around all that a launch does with the resident ones among its buffers. Meanwhile they are not freed, and neither
 * the host nor a launch elsewhere conflicts with it. `copy` is the GPU's ordinal, or COPY_ON_HOST for a CPU flavor. */
HybStatus residents_enter(const HybBuffer *buffers, int32_t count, int32_t copy);
/* For a launch that may be undone. It has those that it writes to itself, or it would undo other launches' stores. */
HybStatus residents_enter_for_trial(const HybBuffer *buffers, int32_t count, int32_t copy);
void residents_leave(const HybBuffer *buffers, int32_t count, bool has_waited);

/* Between these the host's indexer stores only as a user, and so waits for a launch that has the buffer to itself. */
void resident_hold_stores(HybResident *shown);
void resident_admit_stores(HybResident *shown);

/* Brings the side that a kernel on `gpu` (null for a CPU flavor) uses up to date, and sets the buffer's address. */
HybStatus resident_before_launch(HybBuffer *buffer, Device *gpu);
/* Likewise for work that stores every byte, which needs no upload. */
HybStatus resident_before_replacing(HybBuffer *buffer, Device *gpu);

/* Marks the other sides as old, if the kernel may have written. All of the kernel has been queued. */
void resident_after_launch(const HybBuffer *buffer, Device *gpu);

/* These two may be out of date at once. The GPU that has the newest bytes, or null. */
Device *resident_gpu(const HybResident *shown);
/* It is still the zeros that it started as, with no side. */
bool resident_is_unused(const HybResident *shown);

#endif
