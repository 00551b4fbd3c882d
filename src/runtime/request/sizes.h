/* sizes.h: the sizes that the manifest works out from a launch: its shared bytes and the bounds of its loop. */
#ifndef RUNTIME_SIZES_H
#define RUNTIME_SIZES_H

#include <hybridizer/runtime.h>
#include <stdbool.h>

/* From `from` up to but not including `to`, which is never below it. */
typedef struct {
  int32_t from;
  int32_t to;
} Range;

typedef struct {
  bool known;
  Range rows;    /* the first range of a Parallel2D.For; one row for a Parallel.For */
  Range columns; /* the range whose neighbouring indices go to neighbouring threads */
} Bounds;

static inline int64_t range_length(Range range) {
  return (int64_t)range.to - range.from;
}

/* The one that stores an address at this offset in the arguments, or null. */
const HybRelocation *sizes_relocation(const HybLaunch *launch, int32_t offset);
/* Of the resident array at this offset in the arguments. False for a null argument, or for an object that the caller
 * put on the device itself. */
bool sizes_resident_count(const HybLaunch *launch, int32_t offset, int64_t *count);

/* A size that is negative, or that the steps fail to give, is 0: the kernel then faults at the line that allocates. */
int64_t sizes_shared_bytes(const HybLaunch *launch, const HybShape *shape);

/* The launch's relocations have been checked. */
Bounds sizes_loop_bounds(const HybLaunch *launch);

#endif
