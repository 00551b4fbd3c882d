/* inline_kernels.h: the lambdas and other methods that host code launches with runner.For and runner.Run. */
#ifndef HYBRIDIZER_INLINE_KERNELS_H
#define HYBRIDIZER_INLINE_KERNELS_H

#include "ir/program.h"
#include "world/host_code.h"

/* Whether the program calls one of those. A library may, and leave the lambdas to its users. */
bool inline_kernels_are_launched(const Universe *universe);
/* Each is new, and has only its method and what says how it is launched. */
EntryPointList inline_kernels_find(Program *program, HostCode *host);

#endif
