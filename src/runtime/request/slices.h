/* slices.h: what the build's proofs say about the host arrays of one launch: which bytes the kernel can touch, which
 * it is certain to store, and whether only iteration i of its loop touches element i. */
#ifndef RUNTIME_SLICES_H
#define RUNTIME_SLICES_H

#include "request/footprints.h"
#include "request/sizes.h"

#include <stddef.h>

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
  int32_t footprint_count;
  struct {
    const HybBuffer *buffer;
    Footprint footprint;
  } footprints[MOST_SLICES];
} Slices;

/* False if the launch gains nothing from slices and footprints. */
bool slices_are_wanted(const HybLaunch *launch, const HybEntryPoint *entry);

static inline const Footprint *slices_known_footprint(const Slices *slices, const HybBuffer *buffer) {
  for (int32_t i = 0; i < slices->footprint_count; i++)
    if (slices->footprints[i].buffer == buffer) return &slices->footprints[i].footprint;
  return NULL;
}

/* Finds the sliced buffers. It changes no buffer, and `slices_footprint` knows nothing yet. */
void slices_find(Slices *slices, const HybLaunch *launch, const HybEntryPoint *entry, const Bounds *bounds);

/* Works out the footprints. `shape` is the one that a kernel in blocks mode runs with; with null, or in another mode,
 * only what holds for every shape is found. It costs nothing where all buffers are resident. */
void slices_find_footprints(Slices *slices, const HybLaunch *launch, const HybEntryPoint *entry, const HybShape *shape);

/* Finding footprints warns of an [Out] array that is not filled. This only warns, for a block kernel on the CPU. */
void slices_check_outputs(const HybLaunch *launch, const HybEntryPoint *entry, const HybShape *shape);

/* For any buffer that is not resident. Where nothing is proved, all of it is touched, all of it is written if it has
 * HYB_BUFFER_WRITTEN, and none of it is filled. */
static inline Footprint slices_footprint(const Slices *slices, const HybBuffer *buffer) {
  const Footprint *found = slices_known_footprint(slices, buffer);
  if (found != NULL) return *found;
  return (Footprint){.touched = {0, buffer->size},
                     .written = {0, (buffer->flags & HYB_BUFFER_WRITTEN) != 0 ? buffer->size : 0},
                     .unit = 1};
}

/* Gives the sliced buffers back the caller's flags. */
void slices_restore(const Slices *slices);

#endif
