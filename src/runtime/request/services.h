/* services.h: stacks and shared memory for CPU kernels. */
#ifndef RUNTIME_SERVICES_H
#define RUNTIME_SERVICES_H

#include <hybridizer/launch.h>

/* A stack and its guard are two mappings, of which Linux allows a process 65530. */
enum { MOST_STACKS = 16384 };

extern const HybHostServices host_services;

#endif
