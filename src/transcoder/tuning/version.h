/* version.h: tunes one nest, and puts the result beside the call that runs it. */
#ifndef HYBRIDIZER_VERSION_H
#define HYBRIDIZER_VERSION_H

#include "ir/program.h"

/* Returns whether the kernel changed. */
bool version_call(EntryPoint *entry, Instruction *call);
/* Gives a parallel loop and as many of the next as it can a fused version. Returns how many loops that is, at least 1.
 */
int version_run(EntryPoint *entry, Instruction *first);

#endif
