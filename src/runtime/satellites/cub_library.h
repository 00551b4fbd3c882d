/* cub_library.h: the library of hybridizer/cub_call.h, which is loaded when a primitive first asks for it. */
#ifndef RUNTIME_CUB_LIBRARY_H
#define RUNTIME_CUB_LIBRARY_H

#include "satellites/satellite.h"

/* Null if CUB's library lacks it, or the satellite has none. */
HybCubRoutine cub_library_find(HybSatellite *satellite, const char *name);

#endif
