/* satellite.h: from NAME.dll to NAME_FLAVOR.dll. Every flag that the transcoder, nvcc and the C++ compiler get is
 * decided here. */
#ifndef HYB_SATELLITE_H
#define HYB_SATELLITE_H

#include "step.h"

List satellite_flavors(void);
bool satellites_build(Build *build);

#endif
