/* undoing.h: whether the runtime can stop a launch half way, and put back what it has changed. It knows only the
 * memory that a launch lists. Needs the entry point's mode and writes. */
#ifndef HYBRIDIZER_UNDOING_H
#define HYBRIDIZER_UNDOING_H

#include "ir/program.h"

bool entry_can_be_undone(Arena *scratch, const EntryPoint *entry);

#endif
