/* repetition.h: what may be in a loop of one thread once nvcc has inlined every call. */
#ifndef HYBRIDIZER_REPETITION_H
#define HYBRIDIZER_REPETITION_H

#include "ir/program.h"

typedef struct {
  Map functions; /* those that are called from a loop, however deep */
} Repetition;

/* Needs the loops of all reached functions. */
Repetition repetition_find(Program *program);
/* False for what belongs to no function, such as a constant. */
bool repetition_includes(const Repetition *repetition, const Function *function, const Instruction *value);

#endif
