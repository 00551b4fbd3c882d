/* guard.h: the test ahead of a region that chooses between its tuned version and the one that was written. */
#ifndef HYBRIDIZER_GUARD_H
#define HYBRIDIZER_GUARD_H

#include "ir/builder.h"
#include "tuning/ranges.h"

/* The elements from `low` to `high` of an invariant array or pointer. */
typedef struct {
  Instruction *base;
  Linear low, high;
} Extent;

typedef struct {
  Extent first, second;
} Separation;

typedef struct {
  Region *region;
  Prover prover;
  ConditionList conditions;
  FactList tests;          /* invariant conditions */
  InstructionList objects; /* that are not null */
  LIST(Separation) separations;

  /* While it is being written. */
  Builder builder;
  Block *otherwise;
  Instruction *pending; /* what has been required since the last branch */
  int pending_count;
  Map values;
} Guard;

Guard guard_for(Region *region);
/* Takes on the needs of the prover's last query. */
void guard_accept(Guard *guard);
/* Whether those needs follow from what it already asks. */
bool guard_implies(const Guard *guard);
bool guard_is_empty(const Guard *guard);

/* guard_code.c: writes the test at the end of `block`. What is computed before guard_close dominates `passed`. */
void guard_open(Guard *guard, Block *block, Block *otherwise, const Position *position);
Instruction *guard_value(Guard *guard, Instruction *invariant);
Instruction *guard_sum(Guard *guard, Linear sum);
Instruction *guard_address(Guard *guard, Instruction *base, Linear index);
/* Computes all that it has asked for so far. A change to the function may leave those values impossible to copy. */
void guard_settle(Guard *guard);
void guard_require_alignment(Guard *guard, Instruction *base, int alignment);
void guard_close(Guard *guard, Block *passed);

#endif
