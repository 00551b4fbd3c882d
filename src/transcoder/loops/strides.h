/* strides.h: how an integer or an address changes from one iteration, lane or thread to the next. */
#ifndef HYBRIDIZER_STRIDES_H
#define HYBRIDIZER_STRIDES_H

#include "loops/affine.h"

typedef enum {
  STRIDE_CONSTANT,  /* by `step`, which for an address is in bytes; a uniform value has 0 */
  STRIDE_SYMBOLIC,  /* by the same amount each time, which only a run can tell */
  STRIDE_IRREGULAR, /* in any other way */
} StrideKind;

typedef struct {
  StrideKind kind;
  int64_t step;
} Stride;

/* Tells the strides of a form's factors. */
typedef struct {
  Stride (*of)(void *context, Instruction *factor);
  void *context;
} FactorStrides;

Stride stride_of_form(const Affine *form, FactorStrides factors);
bool stride_is_uniform(Stride stride);
/* Of a value that may be either. */
Stride stride_join(Stride first, Stride second);

#endif
