/* resident.h: resident memory, as launches use it. */
#ifndef RUNTIME_RESIDENT_H
#define RUNTIME_RESIDENT_H

#include "gpu/device.h"

/* Brings the side that a kernel on `gpu` (null for a CPU flavor) uses up to date, and sets the buffer's address. */
HybStatus resident_before_launch(HybBuffer *buffer, Device *gpu);

/* Marks the other sides as old, if the kernel may have written. All of the kernel has been queued. */
void resident_after_launch(const HybBuffer *buffer, Device *gpu);

#endif
