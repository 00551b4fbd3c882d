/* span_watch.h: finds what the host writes to a resident buffer through a span that it has held across a launch.
 *
 * Nothing tells of such a write, and nothing tells that a span is gone. So each copy between the sides leaves a
 * checksum of every block, and the host's side is held against them later: its first block at each launch, and all of
 * it when it is downloaded, written or freed, and now and then when the program waits for the device.
 * A write is kept, unless a kernel has written meanwhile too or a launch may have missed it. Those are errors. */
#ifndef RUNTIME_SPAN_WATCH_H
#define RUNTIME_SPAN_WATCH_H

#include "gpu/device.h"

typedef struct SpanWatch SpanWatch;

/* Null without memory. It watches from the first copy until span_watch_stop. */
SpanWatch *span_watch_create(void *host, int64_t size);
void span_watch_destroy(SpanWatch *watch);

/* `gpu` is null on the stand-in. A download stores only the blocks that kernels have changed. */
HybStatus span_watch_upload(SpanWatch *watch, Device *gpu, void *device);
HybStatus span_watch_download(SpanWatch *watch, Device *gpu, void *device, bool *host_is_newer);

/* Before a launch on the device's side. False if the host's has changed. Its time does not grow with the buffer. */
bool span_watch_admits_launch(SpanWatch *watch);

/* After a launch that wrote the device's side and waited. A failure is left for the download to find. */
void span_watch_after_launch(SpanWatch *watch, Device *gpu, void *device);

/* The device's side is no longer relied on. The first fails if it was relied on in error. */
HybStatus span_watch_stop(SpanWatch *watch);
void span_watch_forget(SpanWatch *watch);

#endif
