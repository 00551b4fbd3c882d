/* satellite.h: from NAME.dll to NAME_FLAVOR.dll. The flags with which nvcc builds kernels are decided here. */
#ifndef HYB_SATELLITE_H
#define HYB_SATELLITE_H

#include "steps/step.h"
#include "system/platform.h"

/* Where the library that loads satellites lies in the installation. */
#define NATIVE_RUNTIME "lib/hybridizer/libhybridizer_runtime" SYSTEM_LIBRARY_ENDING

bool satellites_build(Build *build);

#endif
