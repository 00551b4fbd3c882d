/* pipeline.h: runs the program's table of passes. */
#ifndef HYBRIDIZER_PIPELINE_H
#define HYBRIDIZER_PIPELINE_H

#include "ir/program.h"

/* Imports and optimises a method, unless that is done or under way. */
void pipeline_prepare(Function *function);
/* Runs those of STAGE_SIMPLIFY until nothing changes, and leaves the function ready. */
void pipeline_optimise(Function *function);

/* Takes the entry points through all stages, up to the emitter. False after an error. */
bool pipeline_run(Program *program);

#endif
