/* entry_points.h: finds the methods marked [EntryPoint], and the instances of generic ones. */
#ifndef HYBRIDIZER_ENTRY_POINTS_H
#define HYBRIDIZER_ENTRY_POINTS_H

#include "ir/program.h"
#include "world/host_code.h"

void entry_points_find(Program *program, HostCode *host, Assembly *assembly);
/* Adds what the program launches with runner.For and runner.Run. */
void entry_points_add_inline(Program *program, HostCode *host);
/* Adds our own kernels behind the device-wide primitives that the program calls. */
void entry_points_add_primitives(Program *program, HostCode *host);

#endif
