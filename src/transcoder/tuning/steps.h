/* steps.h: runs of passes that several versions of a nest take. */
#ifndef HYBRIDIZER_STEPS_H
#define HYBRIDIZER_STEPS_H

#include "tuning/choice.h"

/* Returns whether the guard now asks for what may well be false. */
bool canonicalise(Version *version);
bool keep_accumulators(Version *version);
/* Must follow collapse_nest. */
void tidy_collapsed(Version *collapsed);
/* The last steps of a version in which each iteration has a thread. Returns whether anything was gained. */
bool tune_threads(Version *version);

#endif
