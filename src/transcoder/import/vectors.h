/* vectors.h: Vector<T>, Vector128, Vector256 and Vector512, and the classes of x86's instructions.
 *
 * On a CPU, their operations become intrinsics that vectors.c and x86.c make for each call, from one row for all types
 * and widths. The program's IsSupported and IsHardwareAccelerated ask the processor. .NET's own code is told that it
 * has none, and so takes its short portable paths, except in those types' own methods and in Crc32C.
 * Vector3 and its like compute through Vector128<float>. For them, and on a GPU, that is four numbers:
 *
 *   a + b   ->   CONSTRUCT Vector3(a.X + b.X, a.Y + b.Y, a.Z + b.Z)
 *
 * Limits: a method without a row runs .NET's IL, element by element. */
#ifndef HYBRIDIZER_IMPORT_VECTORS_H
#define HYBRIDIZER_IMPORT_VECTORS_H

#include "import/expansions.h"

/* What a row may ask of a call. The element is that of the first vector or pointer, or else of the result. */
typedef enum {
  OF_FLOAT = 1 << 0,
  OF_DOUBLE = 1 << 1,
  OF_FLOATING = 1 << 2,
  OF_INTEGERS = 1 << 3,
  OF_BYTES = 1 << 4,
  OF_SHORTS = 1 << 5,
  OF_INTS = 1 << 6,
  IN_128_BITS = 1 << 7, /* no operand is wider, nor is the result */
  ONE_OPERAND = 1 << 8,
  THREE_OPERANDS = 1 << 9,
  VECTOR_LAST = 1 << 10,
  SINCE_NET9 = 1 << 11,
} VectorTrait;

Type *vector_call_element(const Call *call);
int vector_call_traits(const Call *call);
/* The argument as its parameter's type. */
Instruction *vector_argument(const Call *call, int index);
/* An intrinsic of its own, without effects. The list of operands ends at its first null. */
Instruction *vector_intrinsic(Builder *builder, const char *spelling, int properties, Type *type,
                              Instruction *const *operands);

/* These return null to decline. */
Instruction *vectors_expand(const Call *call);
Instruction *x86_expand(const Call *call);
/* For IsSupported and IsHardwareAccelerated. */
Instruction *x86_answer(const Call *call);

#endif
