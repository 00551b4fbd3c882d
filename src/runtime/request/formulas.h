/* formulas.h: the formulas of a kernel's accesses, with the numbers of one launch put in. What is left of each is an
 * affine function of counters and indices. */
#ifndef RUNTIME_FORMULAS_H
#define RUNTIME_FORMULAS_H

#include "request/sizes.h"

enum { MOST_AFFINE_TERMS = 7 };

/* A variable takes the values from 0 to `last`. */
typedef struct {
  int64_t factor; /* not 0 */
  int32_t last;   /* at least 1 */
  int16_t number; /* of the formula that brought it in */
  bool is_free;   /* it takes each value with each of the others'; a quotient, say, does not */
} AffineTerm;

/* All of its values are far within an int64. */
typedef struct {
  int64_t constant;
  int32_t count;
  bool is_known;
  AffineTerm terms[MOST_AFFINE_TERMS];
} Affine;

int64_t affine_lowest(const Affine *affine);
int64_t affine_highest(const Affine *affine);

/* Gives a value for each of the entry point's formulas. Without a shape, the threads' are unknown. */
void formulas_evaluate(const HybLaunch *launch, const HybEntryPoint *entry, const HybShape *shape, Affine *values);

#endif
