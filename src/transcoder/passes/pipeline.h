/* pipeline.h: takes a function from IL to its simplest form. */
#ifndef HYBRIDIZER_PIPELINE_H
#define HYBRIDIZER_PIPELINE_H

#include "ir/program.h"

/* Imports and optimises a method, unless that is done or under way. */
void pipeline_prepare(Function *function);
/* Runs the passes until nothing changes, and leaves the function ready. */
void pipeline_optimise(Function *function);

#endif
