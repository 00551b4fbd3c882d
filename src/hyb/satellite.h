/* satellite.h: from NAME.dll to NAME_FLAVOR.dll. Every flag that the transcoder, nvcc and the C++ compiler get is
 * decided here. */
#ifndef HYB_SATELLITE_H
#define HYB_SATELLITE_H

#include <hybridizer/manifest.h>

#include "step.h"

/* Where the library that loads satellites lies in the installation. */
#define NATIVE_RUNTIME "lib/hybridizer/libhybridizer_runtime.so"

StringList satellite_flavors(void);
bool satellite_is_one(const char *path);
/* Loads it. Null, after an error, if it is no satellite of this release. */
const HybManifest *satellite_open(const char *path);
bool satellites_build(Build *build);

#endif
