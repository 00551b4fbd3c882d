/* fold_values.h: floating-point numbers, and small structs of them, as values that need no memory.
 *
 *   extract .Y (CONSTRUCT x, y)   ->   y              BIT_CAST to T (BIT_CAST to U t)   ->   t */
#ifndef HYBRIDIZER_FOLD_VALUES_H
#define HYBRIDIZER_FOLD_VALUES_H

#include "ir/builder.h"

/* Whether CONSTRUCT can make it: a few floats or doubles, in order and without gaps, as in Vector3 or Complex. */
bool struct_is_numbers(Type *type);
Instruction *build_extract(Builder *builder, Instruction *whole, Field *field);
/* Such a struct, with another value in one field. */
Instruction *build_with_field(Builder *builder, Instruction *whole, const Field *field, Instruction *value);

/* For fold.c. The second takes an OP_EXTRACT or an OP_NATIVE. */
Instruction *fold_float_comparison(Builder *builder, const Instruction *comparison);
Instruction *fold_value_instruction(Builder *builder, Instruction *instruction);

#endif
