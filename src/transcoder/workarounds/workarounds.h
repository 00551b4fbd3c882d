/* workarounds.h: keeps nvcc from the faults that tests have shown in it. The header of each file says which. */
#ifndef HYBRIDIZER_WORKAROUNDS_H
#define HYBRIDIZER_WORKAROUNDS_H

#include "ir/program.h"

/* The last change to the IR, since nothing else sees through what it adds. */
void workarounds_apply(Program *program);

#endif
