/* fitness.h: what to tell someone whose GPU or driver cannot run a satellite. */
#ifndef RUNTIME_FITNESS_H
#define RUNTIME_FITNESS_H

#include "gpu/driver.h"

/* The status for the result of loading the code of the satellite at `path`, which was built for `architectures`. */
HybStatus fitness_check(CUresult result, const char *path, const char *architectures, const HybDeviceProperties *gpu);

#endif
