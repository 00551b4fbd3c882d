/* slices.h: what the build's proofs say about the host arrays of one launch: which bytes the kernel can touch, which
 * it is certain to store, and whether only iteration i of its loop touches element i. */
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

/* Offsets in a buffer, from `from` up to but not including `to`, which is never below it. */
typedef struct {
  int64_t from;
  int64_t to;
} ByteRange;

/* Each range lies within the one before it, unless it is empty. */
typedef struct {
  ByteRange touched; /* the kernel neither reads nor writes a byte outside it, even if it faults */
  ByteRange written; /* it writes no byte outside it, even if it faults */
  ByteRange stored;  /* unless it faults, it stores every byte of it */
  ByteRange filled;  /* it reads no byte of it that it has not stored, so they need no upload */
  uint8_t unit;      /* 1, 2, 4 or 8: it stores only whole, aligned units of so many bytes */
} Footprint;

typedef struct {
  int32_t count;
  Slice items[MOST_SLICES];
  int32_t footprint_count;
  struct {
    const HybBuffer *buffer;
    Footprint footprint;
  } footprints[MOST_SLICES];
} Slices;

/* Finds the sliced buffers. It changes no buffer, and `slices_footprint` knows nothing yet. */
void slices_find(Slices *slices, const HybLaunch *launch, const HybEntryPoint *entry, const Bounds *bounds);

/* Works out the footprints. `shape` is the one that a kernel in blocks mode runs with; with null, or in another mode,
 * only what holds for every shape is found. It costs nothing where all buffers are resident. */
void slices_find_footprints(Slices *slices, const HybLaunch *launch, const HybEntryPoint *entry, const HybShape *shape);

/* Finding footprints warns of an [Out] array that is not filled. This only warns, for a block kernel on the CPU. */
void slices_check_outputs(const HybLaunch *launch, const HybEntryPoint *entry, const HybShape *shape);

/* For any buffer that is not resident. Where nothing is proved, all of it is touched, all of it is written if it has
 * HYB_BUFFER_WRITTEN, and none of it is filled. */
Footprint slices_footprint(const Slices *slices, const HybBuffer *buffer);

/* Gives the sliced buffers back the caller's flags. */
void slices_restore(const Slices *slices);

#endif
