/* tuning.h: gives parallel loops and block kernels a faster version, and a guard that picks it where it is valid.
 * The version that was written stays, for the arguments that fail the guard: it is the one that faults. */
#ifndef HYBRIDIZER_TUNING_H
#define HYBRIDIZER_TUNING_H

#include "ir/program.h"

/* Runs once launches are planned. */
void tune_kernels(Program *program);

#endif
