/* ranges.h: bounds on the integers of a nest, in terms of what is known ahead of it. A range holds if all the
 * conditions that its query added to `needs` do; those rule out overflow, for instance. */
#ifndef HYBRIDIZER_RANGES_H
#define HYBRIDIZER_RANGES_H

#include "loops/affine.h"
#include "loops/linear.h"
#include "loops/nest.h"

typedef struct {
  Linear low, high;      /* both included */
  bool is_known;         /* false for a 64-bit value about which there is nothing to say */
  bool is_loose;         /* it only repeats the range of a type, which the data may be far from filling */
  bool may_have_wrapped; /* only tests of the value itself keep it from being loose */
} Range;

/* A condition and how it came out on the way to a block. */
typedef struct {
  Instruction *condition;
  bool holds;
  bool is_check; /* the other way was a fault */
} Fact;

typedef LIST(Fact) FactList;

typedef struct {
  Nest *nest;
  Terms terms;
  ConditionList needs;
  InstructionList used; /* the conditions of the facts that the query drew on */
  bool trusts_checks;   /* checks count as facts */
  bool refuses_needs;
  int fuel;
  Map facts;      /* by block */
  Map hypotheses; /* the ranges of the phis whose induction is being proved */
} Prover;

Prover prover_for(Nest *nest);
/* Forgets the needs of earlier queries. */
void prover_start(Prover *prover);
/* Adds the need that first <= second. False if that cannot be, or needs are refused. */
bool prover_need(Prover *prover, Linear first, Linear second);

/* facts.c: what is known on entering the block, from branches within the nest. */
FactList facts_at(Prover *prover, Block *block);
FactList facts_with(Prover *prover, FactList facts, Instruction *condition, bool holds);
Range facts_refine(Prover *prover, Instruction *value, Range range, FactList facts);
/* Whether the last query used all the branches on the way to the block that have to do with the value. If not, the
 * program may well keep the value in a narrower range than the one found. */
bool facts_are_covered(Prover *prover, Block *block, Instruction *value);

Range range_of(Prover *prover, Instruction *value, FactList facts);
/* Of the form itself, which does not wrap. */
Range range_of_form(Prover *prover, const Affine *form, FactList facts);
Range range_of_length(Prover *prover, Instruction *array, FactList facts);
/* Adds the needs under which the operation does not overflow; false if there are none. */
bool range_excludes_overflow(Prover *prover, Instruction *operation);

/* intervals.c: arithmetic on ranges. */
Range range_between(Linear low, Linear high, bool is_loose);
Range range_at(Linear value);
bool range_is_point(Range range);
Range range_of_type(const Type *type);
/* These add the needs under which they hold. A loose range gets none. */
bool range_is_within(Prover *prover, Range range, Range limits);
bool range_is_at_least(Prover *prover, Range range, int64_t least);
bool range_fits_int32(Prover *prover, Range range);
/* left + factor * right */
Range range_add(Range left, int64_t factor, Range right);
Range range_multiply(Prover *prover, Range first, Range second);
Range range_divide(Prover *prover, Range dividend, Range divisor);
Range range_join(Prover *prover, Range first, Range second);

#endif
