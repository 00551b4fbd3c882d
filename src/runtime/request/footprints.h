/* footprints.h: puts the accesses that the manifest lists together into the footprint of one buffer. */
#ifndef RUNTIME_FOOTPRINTS_H
#define RUNTIME_FOOTPRINTS_H

#include "request/formulas.h"
#include "request/slices.h"

/* The parameter that holds the address, if that has HYB_ACCESS_LISTED; else null. */
const HybParameter *footprint_parameter(const HybLaunch *launch, const HybEntryPoint *entry,
                                        const HybRelocation *relocation);
/* Every address of the buffer must be in such a parameter. `values` are those of the entry point's formulas. */
Footprint footprint_of(const HybLaunch *launch, const HybEntryPoint *entry, const Affine *values, int32_t buffer);

#endif
