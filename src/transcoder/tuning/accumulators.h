/* accumulators.h: keeps in a register an element that an inner loop updates. */
#ifndef HYBRIDIZER_ACCUMULATORS_H
#define HYBRIDIZER_ACCUMULATORS_H

#include "loops/guard.h"

/* Returns false if there is none left. The nest has to be tidied in between. */
bool keep_one_accumulator(Guard *guard);

#endif
