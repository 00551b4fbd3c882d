/* fold.h: what one instruction simplifies to. The builder and the simplifying pass share it.
 * Floating-point arithmetic is left to the C++ compiler. */
#ifndef HYBRIDIZER_FOLD_H
#define HYBRIDIZER_FOLD_H

#include "ir/builder.h"

/* Returns the value that replaces it (any constant, for a check that cannot fail), or null. */
Instruction *fold_instruction(Builder *builder, Instruction *instruction);
/* The part of it that deals with references, types and calls. */
Instruction *fold_object_instruction(Builder *builder, Instruction *instruction);

/* The bits cut to the type's width, and extended by its sign. */
int64_t fold_truncate(const Type *type, uint64_t bits);
/* The run-time type of a reference that is not null, where it is known; else null. */
Type *fold_exact_type(Instruction *reference);
bool fold_is_never_null(Instruction *value);

#endif
