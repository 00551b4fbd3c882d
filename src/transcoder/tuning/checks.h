/* checks.h: moves a nest's checks into its guard. */
#ifndef HYBRIDIZER_TUNING_CHECKS_H
#define HYBRIDIZER_TUNING_CHECKS_H

#include "loops/guard.h"

typedef struct {
  InstructionList hoisted; /* they cannot fail once the guard has passed */
  InstructionList kept;
  InstructionList exact; /* signed operations that cannot overflow then */
} Checks;

/* A check instruction, or a branch one way of which faults. */
bool instruction_is_check(const Instruction *instruction);
/* Changes only the guard. With `loops_only`, a check outside loops is hoisted only if that costs the guard nothing. */
Checks checks_hoist(Guard *guard, bool loops_only);
/* .NET makes an empty span of a null array. Taking that way out shows which array a span is of. */
void checks_assume_arrays(Guard *guard);
/* Marks the arithmetic that the guard keeps from overflowing, and asks nothing more of it. */
void checks_mark_exact(Guard *guard);
void checks_remove(const Checks *checks);
void check_remove(Instruction *check);

#endif
