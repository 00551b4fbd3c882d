/* linear.h: sums of values that are known ahead of a region, in the integers of mathematics. A sum is valid only if
 * computing it in 64 bits cannot overflow. */
#ifndef HYBRIDIZER_LINEAR_H
#define HYBRIDIZER_LINEAR_H

#include "ir/ir.h"

enum { MOST_TERMS = 6 };

typedef struct Term Term;

typedef struct {
  int64_t constant;
  int count; /* negative if it is not valid */
  struct {
    const Term *term;
    int64_t factor;
  } parts[MOST_TERMS]; /* in the order of their terms' numbers */
} Linear;

typedef enum {
  TERM_VALUE,  /* of an integer */
  TERM_LENGTH, /* of an array */
  /* The rest have two operands. These two take them as int32, so whoever makes one must see to it that they fit. */
  TERM_PRODUCT,
  TERM_QUOTIENT, /* by at least 1 */
  TERM_LEAST,
  TERM_GREATEST,
} TermKind;

struct Term {
  TermKind kind;
  int number;
  Instruction *value;
  Linear left, right;
  int64_t lowest, highest; /* of one with operands, only if they fit */
  int64_t magnitude;       /* at most, even if they do not */
};

typedef struct {
  Arena *arena;
  LIST(Term *) all;
} Terms;

Linear linear_constant(int64_t constant);
Linear linear_of_value(Terms *terms, TermKind kind, Instruction *value, int64_t lowest, int64_t highest);
Linear linear_combine(Terms *terms, TermKind kind, Linear left, Linear right);
/* left + factor * right */
Linear linear_add(Linear left, int64_t factor, Linear right);
Linear linear_plus(Linear sum, int64_t constant);

bool linear_is_valid(Linear sum);
bool linear_equal(Linear first, Linear second);
/* Whatever the terms are. */
int64_t linear_lowest(Linear sum);
int64_t linear_highest(Linear sum);
/* A bound that rests on no condition, also for each partial sum; INT64_MAX if they may overflow. */
int64_t linear_magnitude(Linear sum);
bool linear_is_at_most(Linear first, Linear second);

#endif
