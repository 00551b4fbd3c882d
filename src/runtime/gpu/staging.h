/* staging.h: the way of a stretch through pinned memory. */
#ifndef RUNTIME_STAGING_H
#define RUNTIME_STAGING_H

#include "gpu/compare.h"

/* Puts it in pinned memory, for an upload. */
void stretch_stage(const Stretch *stretch, uint8_t *pinned);

/* The two steps of a download through pinned memory, which has room for a report if the device compares. The first
 * queues the way of `span` there. Once it has arrived, the second takes a part of it on to the host. */
CUresult stretch_request(const Comparer *comparer, const Stretch *span, uint8_t *pinned, CUstream stream);
void stretch_deliver(const Stretch *span, const uint8_t *pinned, const Stretch *part);

#endif
