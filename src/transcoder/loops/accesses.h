/* accesses.h: what a nest does with memory that other threads can see. */
#ifndef HYBRIDIZER_ACCESSES_H
#define HYBRIDIZER_ACCESSES_H

#include "loops/guard.h"
#include "loops/strides.h"

typedef struct {
  Instruction *instruction; /* a load, a store, an atomic operation, or anything else that reads or writes memory */
  Instruction *element;     /* the address, without the fields of structs; null if it is not one of the first three */
  /* Where that is: in a field of objects, or in an array, or neither if unknown. */
  const Field *field;
  bool is_in_array;
  /* In an array, the element is the sum of the indices past the base. A span of a row gives two. */
  Instruction *base; /* an array or a pointer */
  InstructionList indices;
  bool has_invariant_base;
  /* If set, the base is a jagged array that is taken as a matrix, and the indices count from the start of this row. Its
   * rows are apart from all else with an invariant base. */
  Instruction *row, *row_width;
  bool writes;
  int order;
} MemoryAccess;

typedef struct {
  LIST(MemoryAccess) all;
  bool is_ordered; /* it synchronises with other threads through memory, so nothing may move */
  bool has_claims; /* atomic operations whose results are used; they are ordered until their fences are relaxed */
} MemoryAccesses;

/* Those of the whole function. */
MemoryAccesses accesses_of(Nest *nest);
/* Null unless it has an invariant base and one index. */
Instruction *access_index(const MemoryAccess *access);
/* The sum of its indices, modulo 2^32. */
Affine access_subscript(const MemoryAccess *access);
/* How many elements it moves on when the counter does by one. */
Stride access_stride(Nest *nest, const MemoryAccess *access, const Instruction *counter);
/* Its subscript is the index of a one-dimensional parallel loop plus an invariant. */
bool access_is_consecutive(Nest *nest, const MemoryAccess *access);
bool access_may_precede(const MemoryAccess *first, const MemoryAccess *second);
/* Leaves with the prover the needs under which it stays within its array, given only these facts. */
bool access_is_in_bounds(Prover *prover, const MemoryAccess *access, FactList facts);
/* Finds the elements that it can reach, and leaves the needs with the prover. `is_tight` tells whether they come from
 * its indices, rather than from the length of the array or a check. */
bool access_extent(Prover *prover, const MemoryAccess *access, Extent *extent, bool *is_tight);

/* Whether the value is computed from the other, which may be itself. */
bool value_depends_on(const Instruction *value, const Instruction *source);
/* Likewise, but not by way of memory or a call. */
bool value_is_computed_from(const Instruction *value, const Instruction *source);
/* Whether each way through the function that does not fault comes to one of the instructions. With `is_first`, it
 * must come there before it can fault. */
bool function_always_reaches(Function *function, InstructionList instructions, bool is_first);

#endif
