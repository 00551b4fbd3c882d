/* linear.h: the bounds of ranges, and the conditions of guards. Each is a sum of terms that are known ahead of a nest,
 * in the integers of mathematics. A sum is valid only if computing it in 64 bits cannot overflow. */
#ifndef HYBRIDIZER_LINEAR_H
#define HYBRIDIZER_LINEAR_H

#include "ir/ir.h"

enum { MOST_TERMS = 8 };

/* 64-bit values and products are followed only as far as an address goes, so that sums of them cannot overflow. */
#define LARGEST_WIDE_VALUE (INT64_C(1) << 47)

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
  /* The rest have operands. These three take them as int32, so whoever makes one must see to it that they fit. */
  TERM_SUM,      /* `left`, as one factor */
  TERM_PRODUCT,  /* whose maker must also see to it that it is within LARGEST_WIDE_VALUE */
  TERM_QUOTIENT, /* by at least 1 */
  TERM_LEAST,
  TERM_GREATEST,
} TermKind;

struct Term {
  TermKind kind;
  int number;
  Instruction *value;
  Linear left, right;
  int64_t lowest, highest; /* of one with operands, only if its maker's conditions hold */
};

typedef struct {
  Arena *arena;
  LIST(Term *) all;
} Terms;

typedef LIST(Linear) ConditionList; /* each is at least 0 */

typedef struct {
  int64_t lowest, highest;
} Limits;

Linear linear_of_term(const Term *term);
Linear linear_constant(int64_t constant);
Linear linear_of_value(Terms *terms, TermKind kind, Instruction *value, int64_t lowest, int64_t highest);
Linear linear_combine(Terms *terms, TermKind kind, Linear left, Linear right);
/* left + factor * right */
Linear linear_add(Linear left, int64_t factor, Linear right);
Linear linear_times(int64_t factor, Linear sum);
Linear linear_plus(Linear sum, int64_t constant);

bool linear_is_valid(Linear sum);
bool linear_equal(Linear first, Linear second);
/* Whatever the terms are. */
int64_t linear_lowest(Linear sum);
int64_t linear_highest(Linear sum);
bool linear_is_at_most(Linear first, Linear second);
/* The limits of what a guard computes for the sum, resting on nothing but the given conditions. False if that
 * computation may overflow. */
bool linear_limits_given(Linear sum, ConditionList given, Limits *limits);
/* It is the least or the greatest of its operands. */
bool term_is_extreme(TermKind kind);

#endif
