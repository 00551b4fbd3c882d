/* framework.h: finds the .NET whose IL kernels are translated from, when the build does not say. */
#ifndef HYBRIDIZER_FRAMEWORK_H
#define HYBRIDIZER_FRAMEWORK_H

#include "support/diagnostics.h"

/* The newest runtime of the major version that the assembly was compiled for, or else of the next that is there. */
const char *framework_find(Diagnostics *diagnostics, const char *assembly_path);

#endif
