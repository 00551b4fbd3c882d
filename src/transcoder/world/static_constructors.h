/* static_constructors.h: which static constructors the host runs ahead of a kernel, and which when it comes to them.
 * hybridizer/constructors.h has the design. */
#ifndef HYBRIDIZER_STATIC_CONSTRUCTORS_H
#define HYBRIDIZER_STATIC_CONSTRUCTORS_H

#include "ir/program.h"

/* Removes the checks of a class that only its own entry points come to, since calling one initialises it. */
void static_constructors_remove_checks(Program *program);

/* Lists each last among the entry point's statics, with its HybConstructorUse. The copies and the pointers that it
 * follows have been listed. */
void static_constructors_list(Arena *scratch, EntryPoint *entry);

#endif
