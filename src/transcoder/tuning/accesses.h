/* accesses.h: what a region does with memory that other threads can see. */
#ifndef HYBRIDIZER_ACCESSES_H
#define HYBRIDIZER_ACCESSES_H

#include "tuning/guard.h"

typedef struct {
  Instruction *instruction; /* a load, a store, an atomic operation, or anything else that touches memory */
  Instruction *element;     /* the address, without the fields of structs; null if it is not one of the first three */
  /* Where that is: in a field of objects, or at an index from an invariant array or pointer, or neither if unknown. */
  const Field *field;
  Instruction *base, *index; /* a null index is 0 */
  bool writes;
  bool is_in_array;
  int order;
} Touch;

typedef struct {
  LIST(Touch) all;
  bool is_ordered; /* it synchronises with other threads through memory, so nothing may move */
} Touches;

Touches touches_of(Region *region);
bool touch_may_precede(const Touch *first, const Touch *second);
/* Its index is that of a one-dimensional parallel loop plus an invariant. */
bool touch_is_in_step(Region *region, const Touch *touch);
/* Whether each way through the function that does not fault comes to one of the instructions. With `is_first`, it
 * must come there before it can fault. */
bool function_always_reaches(Function *function, InstructionList instructions, bool is_first);

/* Finds the elements that it can touch, and leaves the needs with the prover. `is_tight` tells whether they come from
 * its index, rather than from the length of the array or a check. */
bool touch_extent(Prover *prover, const Touch *touch, Extent *extent, bool *is_tight);
/* Whether the two can be known to touch different memory. Unless it is a `trial`, the guard is made to see to it. */
bool touches_separate(Guard *guard, const Touch *first, const Touch *second, bool is_trial);

#endif
