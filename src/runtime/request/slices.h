/* slices.h: the host arrays of a launch whose element i only iteration i of its loop touches. */
#ifndef RUNTIME_SLICES_H
#define RUNTIME_SLICES_H

#include "request/sizes.h"

/* Further arrays are treated like any other. */
enum { MOST_SLICES = 16 };

typedef struct {
  HybBuffer *buffer;
  int32_t flags; /* as the caller gave them. The launch takes from the buffer's own what it need not do to all of it */
  int32_t length;
  int32_t element_size;
  bool is_filled; /* the iterations write all of their elements, and read none */
} Slice;

typedef struct {
  int32_t count;
  Slice items[MOST_SLICES];
} Slices;

/* Also takes UPLOAD and ZERO from each buffer that the loop fills from end to end. */
void slices_find(Slices *slices, const HybLaunch *launch, const HybEntryPoint *entry, const Bounds *bounds);

/* Gives the buffers back the caller's flags. */
void slices_restore(const Slices *slices);

#endif
