/* affine.h: index arithmetic as a sum of products, such as 3*y*width + 3*x + 2. The factors are values that are not
 * taken apart any further. To a loop, the factors that do not change in it are coefficients of those that do.
 * A form equals its value modulo the width of the value's type: ranges.h tells when it equals it outright. */
#ifndef HYBRIDIZER_AFFINE_H
#define HYBRIDIZER_AFFINE_H

#include "ir/ir.h"

enum { MOST_FACTORS = 4, MOST_MONOMIALS = 12 };

typedef struct {
  int64_t coefficient; /* never 0 */
  int degree;          /* 0 for the constant term */
  Instruction *factors[MOST_FACTORS];
} Monomial;

typedef struct {
  int count; /* negative if the value has no form, or one that is too large */
  Monomial items[MOST_MONOMIALS];
} Affine;

/* A test of a value, with what it needs to know. */
typedef struct {
  bool (*holds)(const void *context, Instruction *value);
  const void *context;
} ValueTest;

Affine affine_constant(int64_t constant);
/* The value as a factor, or as the constant that it is. */
Affine affine_of_factor(Instruction *value);
/* One addition, subtraction, negation, product or left shift by a constant, over its operands. The address of an
 * element is its base plus a number of bytes. Any other instruction has no form. */
Affine affine_of_operation(const Instruction *operation);
/* Takes an integer apart as far as it goes, also through casts between integers of 32 bits and more. Then the form
 * holds modulo the narrowest of those types. */
Affine affine_of(Instruction *value);
/* Likewise, but what fails the test stays a factor. */
Affine affine_of_parts(Instruction *value, ValueTest is_opened);

/* left + factor * right */
Affine affine_add(const Affine *left, int64_t factor, const Affine *right);
Affine affine_multiply(const Affine *left, const Affine *right);

bool affine_is_valid(const Affine *form);
bool affine_equal(const Affine *first, const Affine *second);
bool affine_values_equal(Instruction *first, Instruction *second);
bool affine_is_constant(const Affine *form, int64_t *constant);
bool affine_has_factor(const Affine *form, const Instruction *factor);
/* Returns the monomials with a factor that passes the test, and leaves the others in the form. */
Affine affine_extract(Affine *form, ValueTest test);
/* Returns c and leaves r, where the form is c * variable + r. Not valid if it has a power of the variable. */
Affine affine_extract_coefficient(Affine *form, const Instruction *variable);
/* The largest power of two, up to `limit`, that the value is sure to be a multiple of. */
int affine_alignment(const Affine *form, int limit);

#endif
