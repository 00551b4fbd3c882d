/* extents.h: the bytes that one access of a kernel comes to, over all of its loops and threads. */
#ifndef RUNTIME_EXTENTS_H
#define RUNTIME_EXTENTS_H

#include "request/formulas.h"

/* `count` runs of `width` bytes, each `stride` bytes after the one before. */
typedef struct {
  int64_t start, width, stride, count;
} Extent;

/* One run, or none, that holds all that the access may come to. False if it may be anywhere. */
bool extent_possible(const HybArrayAccess *access, const Affine *values, Extent *extent);
/* Exactly what the access comes to. False if that is nothing, or is not known or not an Extent. */
bool extent_exact(const HybArrayAccess *access, const Affine *values, Extent *extent);
/* Makes `first` the union of the two, if the runs of `second` start within or right after those of `first`. */
bool extent_join(Extent *first, const Extent *second);

#endif
