/* shared_size.h: the shared memory that a launch needs, where it follows from constants, arguments and the shape. */
#ifndef HYBRIDIZER_SHARED_SIZE_H
#define HYBRIDIZER_SHARED_SIZE_H

#include "ir/program.h"

/* Sets entry->shared_steps, or leaves them empty. Allocations behind a condition are all counted. */
void shared_size_find(EntryPoint *entry);

#endif
