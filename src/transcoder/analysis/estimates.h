/* estimates.h: what a function may cost, as far as its text and that of its callees tell. The kernel library chooses
 * the number of a loop's workers by it, so a wrong estimate costs time and never changes a result. Only that a
 * body does not use its loop's state is certain. */
#ifndef HYBRIDIZER_ESTIMATES_H
#define HYBRIDIZER_ESTIMATES_H

#include "ir/program.h"

/* Prepares the callees. A null function stands for one of which nothing is known. */
int64_t estimate_of(Program *program, Function *function, Estimate kind);

#endif
