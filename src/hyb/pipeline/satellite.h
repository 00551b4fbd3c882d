/* satellite.h: from NAME.dll to NAME_FLAVOR.dll. The flags with which nvcc and the C++ compiler build kernels are
 * decided here. */
#ifndef HYB_SATELLITE_H
#define HYB_SATELLITE_H

#include "steps/step.h"

/* Where the library that loads satellites lies in the installation. */
#define NATIVE_RUNTIME "lib/hybridizer/libhybridizer_runtime.so"

bool satellites_build(Build *build);

#endif
