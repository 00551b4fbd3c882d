/* guard.h: the test ahead of a nest that chooses between its tuned version and the one that was written. */
#ifndef HYBRIDIZER_GUARD_H
#define HYBRIDIZER_GUARD_H

#include "ir/builder.h"
#include "loops/ranges.h"

/* The elements from `low` to `high` of an invariant array or pointer. */
typedef struct {
  Instruction *base;
  Linear low, high;
  bool may_pass_end; /* of its array, which then ends it */
} Extent;

typedef struct {
  Extent first, second;
  /* They may also lie on top of each other: so that these two elements of theirs are one. */
  bool may_coincide;
  Linear origins[2];
} Separation;

typedef struct Guard Guard;

struct Guard {
  Nest *nest;
  Prover prover;
  ConditionList conditions;
  int assumption_count;    /* the first conditions, which hold wherever the nest runs at all */
  FactList tests;          /* invariant conditions */
  InstructionList objects; /* that are not null */
  LIST(Separation) separations;
  const Guard *earlier; /* that has passed when this one is tested, or null */

  /* While it is being written. */
  Builder builder;
  Block *otherwise;
  Instruction *pending; /* what has been required since the last branch */
  int pending_count;
  Map values;
};

Guard guard_for(Nest *nest);
/* A guard for a second test, behind this one. It assumes all that this one asks. */
Guard guard_behind(const Guard *first, Nest *nest);
/* Takes on the needs of the prover's last query. */
void guard_accept(Guard *guard);
/* Whether it follows from what the guard asks that the sum is at least 0. */
bool guard_knows(const Guard *guard, Linear wanted);
/* Whether the needs follow from what it already asks. */
bool guard_implies(const Guard *guard);
/* Whether what it already asks rules out one of those needs. */
bool guard_contradicts(const Guard *guard);
/* Drops the conditions that follow from the others. */
void guard_prune(Guard *guard);
bool guard_is_empty(const Guard *guard);

#endif
