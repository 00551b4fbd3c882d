/* static_constructors.h: the static constructors that .NET would run on a kernel's calls, for the host to run. */
#ifndef HYBRIDIZER_STATIC_CONSTRUCTORS_H
#define HYBRIDIZER_STATIC_CONSTRUCTORS_H

#include "ir/program.h"

/* Lists each among the entry point's statics, as a field named .cctor that no code uses. */
void static_constructors_list(Arena *scratch, EntryPoint *entry);

#endif
