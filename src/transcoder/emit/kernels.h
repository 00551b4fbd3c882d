/* kernels.h: the function by which the runtime starts an entry point. On a GPU it is the __global__ function. */
#ifndef HYBRIDIZER_KERNELS_H
#define HYBRIDIZER_KERNELS_H

#include "emit/unit.h"

/* Adds it, and the struct of its arguments. The entry point's function has to be written first. */
void kernel_write(Unit *unit, const EntryPoint *entry, Text *text);

#endif
