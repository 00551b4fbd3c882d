/* block_use.h: whether a kernel uses thread indices, barriers or shared memory, and so runs on every thread. */
#ifndef HYBRIDIZER_BLOCK_USE_H
#define HYBRIDIZER_BLOCK_USE_H

#include "ir/program.h"

typedef enum {
  BLOCK_USE_NONE,
  BLOCK_USE_POSSIBLE, /* in some, but not all, of the overrides or lambdas that a call may choose */
  BLOCK_USE_OWN,
} BlockUse;

/* A dispatcher has the cases of all kernels, so its effects would let one kernel change what another means. Here a case
 * counts only if this kernel makes its delegate or object, or may get it from the host. Needs solved effects. */
BlockUse block_use_of(const Function *kernel);

/* In the function itself, or in those that it calls without a dispatcher. */
bool block_use_is_direct(const Function *function);

#endif
