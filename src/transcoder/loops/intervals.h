/* intervals.h: arithmetic on ranges. Products are multiplied out, so that the last index of a square matrix comes to
 * n*n - 1 and can be compared with other bounds. */
#ifndef HYBRIDIZER_INTERVALS_H
#define HYBRIDIZER_INTERVALS_H

#include "loops/prover.h"

typedef struct {
  Linear low, high;      /* both included */
  bool is_known;         /* false for a 64-bit value about which there is nothing to say */
  bool is_loose;         /* it only repeats the range of a type, which the data may be far from filling */
  bool may_have_wrapped; /* only tests of the value itself keep it from being loose */
} Range;

Range range_between(Linear low, Linear high, bool is_loose);
Range range_at(Linear value);
bool range_is_point(Range range);
Range range_of_type(const Type *type);
/* These add the needs under which they hold. A loose range gets none. */
bool range_is_within(Prover *prover, Range range, Range limits);
bool range_is_at_least(Prover *prover, Range range, int64_t least);
bool range_fits_int32(Prover *prover, Range range);
/* left + factor * right */
Range range_add(Range left, int64_t factor, Range right);
Range range_multiply(Prover *prover, Range first, Range second);
Range range_divide(Prover *prover, Range dividend, Range divisor);
Range range_join(Prover *prover, Range first, Range second);

#endif
