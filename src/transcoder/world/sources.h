/* sources.h: the methods and types that went into each kernel. If one of them is not the same when the program runs,
 * that kernel is stale.
 *
 * All kernels share their dispatchers, so a kernel's own cases are found by a rapid type analysis: an override or a
 * delegate's target counts only if that kernel makes its object or delegate, or has a place in which the host could
 * pass one. A target that only the host can supply gets a list of its own, which is checked when it is passed. */
#ifndef HYBRIDIZER_SOURCES_H
#define HYBRIDIZER_SOURCES_H

#include "world/world.h"

/* Needs a closed world in which no dispatcher has been inlined yet. */
void sources_list(const World *world);

#endif
