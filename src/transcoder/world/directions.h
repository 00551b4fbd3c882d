/* directions.h: holds the [In] and [Out] of a kernel's parameters against what it does. They never decide what is
 * copied, so one that the kernel contradicts only draws a warning.
 * Tests: tests/transcoder/cases/{Directions,Warnings}.cs */
#ifndef HYBRIDIZER_DIRECTIONS_H
#define HYBRIDIZER_DIRECTIONS_H

#include "analysis/memory.h"

/* Needs the entry point's `access` and `array_accesses`. Adds HYB_ACCESS_READ_ONLY and HYB_ACCESS_MARKED_OUT. */
void directions_check(EntryPoint *entry, const MemoryUse *use);

#endif
