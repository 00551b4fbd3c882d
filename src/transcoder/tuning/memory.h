/* memory.h: the steps of tuning that concern a GPU's memory. */
#ifndef HYBRIDIZER_TUNING_MEMORY_H
#define HYBRIDIZER_TUNING_MEMORY_H

#include "tuning/views.h"

/* Gathers atomic operations, widens accesses and marks loads. Returns whether anything was gained. */
bool tune_memory(Guard *guard);
/* Only marks loads, and leaves out what the views cover. */
bool tune_loads(Guard *guard, const MemoryAccesses *accesses, const Views *views);

#endif
