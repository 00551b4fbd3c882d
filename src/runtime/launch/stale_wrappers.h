/* stale_wrappers.h: asks .NET, where it runs, whether the C# behind an exported wrapper is still what was translated.
 */
#ifndef RUNTIME_STALE_WRAPPERS_H
#define RUNTIME_STALE_WRAPPERS_H

#include "satellites/satellite.h"

/* If so, the cause has been written to stderr. */
bool wrapper_is_stale(HybSatellite *satellite, int32_t entry_point);

#endif
