/* footprints.h: puts the accesses that the manifest lists together into the footprint of one buffer. */
#ifndef RUNTIME_FOOTPRINTS_H
#define RUNTIME_FOOTPRINTS_H

#include "request/formulas.h"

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

/* The parameter that holds the address, if that has HYB_ACCESS_LISTED; else null. */
const HybParameter *footprint_parameter(const HybLaunch *launch, const HybEntryPoint *entry,
                                        const HybRelocation *relocation);
/* Every address of the buffer must be in such a parameter. `values` are those of the entry point's formulas. */
Footprint footprint_of(const HybLaunch *launch, const HybEntryPoint *entry, const Affine *values, int32_t buffer);

#endif
