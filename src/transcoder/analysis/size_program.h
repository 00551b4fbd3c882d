/* size_program.h: turns an integer of a kernel into steps that the runtime evaluates ahead of the launch. */
#ifndef HYBRIDIZER_SIZE_PROGRAM_H
#define HYBRIDIZER_SIZE_PROGRAM_H

#include "ir/program.h"

/* The calls by which the kernel gets to a function. Null stands for the kernel itself. */
typedef struct CallChain CallChain;
struct CallChain {
  const Instruction *call;
  const CallChain *outer;
};

typedef struct {
  Arena *arena;
  bool is_exact; /* leaves out shifts by a variable, whose count the steps do not mask as the kernel does */
  SizeSteps steps;
} SizeProgram;

/* After false, the steps are of no use. */
bool size_program_add_step(SizeProgram *program, HybSizeOperation operation, int64_t operand);
/* False unless the value follows from constants, the arguments and the launch's shape. */
bool size_program_add_value(SizeProgram *program, const CallChain *chain, Instruction *value);

#endif
