/* checks.h: moves a nest's checks into its guard. */
#ifndef HYBRIDIZER_TUNING_CHECKS_H
#define HYBRIDIZER_TUNING_CHECKS_H

#include "loops/guard.h"

typedef struct {
  InstructionList hoisted; /* they cannot fail once the guard has passed */
  InstructionList kept;
  InstructionList exact; /* signed operations that cannot overflow then */
  bool has_doubts;       /* the guard may well fail where no check would */
} Checks;

typedef enum {
  HOIST_FROM_LOOPS,   /* and others only if that costs the guard nothing */
  HOIST_LIKELY,       /* those that the guard passes wherever they would */
  HOIST_SMALL_TABLES, /* also where an index may be any byte, and so the table needs 256 elements */
} Hoisting;

/* A check instruction, or a branch one way of which faults. */
bool instruction_is_check(const Instruction *instruction);
bool instruction_may_fault(const Instruction *instruction);
/* Changes only the guard. */
Checks checks_hoist(Guard *guard, Hoisting hoisting);
/* .NET makes an empty span of a null array. Taking that way out shows which array a span is of. */
void checks_assume_arrays(Guard *guard);
/* Marks the arithmetic that the guard keeps from overflowing, and asks nothing more of it. */
void checks_mark_exact(Guard *guard);
void checks_remove(const Checks *checks);
void check_remove(Instruction *check);

#endif
