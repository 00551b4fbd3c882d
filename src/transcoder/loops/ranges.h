/* ranges.h: bounds on the integers of a nest, in terms of what is known ahead of it. */
#ifndef HYBRIDIZER_RANGES_H
#define HYBRIDIZER_RANGES_H

#include "loops/affine.h"
#include "loops/facts.h"
#include "loops/intervals.h"

Range range_of(Prover *prover, Instruction *value, FactList facts);
/* Of the form itself, which does not wrap. */
Range range_of_form(Prover *prover, const Affine *form, FactList facts);
Range range_of_length(Prover *prover, Instruction *array, FactList facts);
Range range_of_trips(Prover *prover, const Loop *loop, FactList facts);
/* Of the parallel loop, over all its axes. */
Range range_of_iterations(Prover *prover);
/* Adds the needs under which the operation does not overflow; false if there are none. */
bool range_excludes_overflow(Prover *prover, Instruction *operation);

#endif
