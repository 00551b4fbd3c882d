/* services.h: stacks and shared memory for CPU kernels. */
#ifndef RUNTIME_SERVICES_H
#define RUNTIME_SERVICES_H

#include <hybridizer/launch.h>

extern const HybHostServices host_services;

#endif
