/* restructuring.h: finishes a version whose checks are hoisted, and puts behind it those that run its loops in another
 * order. The first whose guard passes runs:
 *
 *   GPU: tiles or teams of the collapsed nest, the collapsed nest; or else spread, teams; then the version itself
 *   CPU: tiles of the collapsed nest, the collapsed nest; or else the canonical one; then the version itself
 *
 * Both return whether anything was gained. */
#ifndef HYBRIDIZER_RESTRUCTURING_H
#define HYBRIDIZER_RESTRUCTURING_H

#include "tuning/choice.h"

bool restructure_for_gpu(Version *version);
bool restructure_for_cpu(Version *version);

#endif
